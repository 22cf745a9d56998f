import { expect } from 'chai';
import { PNG } from 'pngjs';

/** Colours that are closer than this in every channel, on a scale of 255, count as the same. */
const TOLERANCE = 6;
/** The same triangle reached by other arithmetic may cover a few other pixels at its edges. */
const EDGE_PIXELS = 20;

export const isRed = ([r, g, b]) => r > 40 && r > 2 * g && r > 2 * b;
export const isGreen = ([r, g, b]) => g > 40 && g > 2 * r && g > 2 * b;
export const isBlue = ([r, g, b]) => b > 40 && b > 2 * r && b > 2 * g;
export const isYellow = ([r, g, b]) => Math.min(r, g) > 200 && b < 40;
export const isDrawn = pixel => pixel.some(channel => channel > TOLERANCE);

/** A frame as it was drawn. Pixels are [r, g, b]. */
export class Picture {
    constructor({ png, drawCalls }) {
        this.png = Buffer.from(png, 'base64');
        this.drawCalls = drawCalls;
        const { width, height, data } = PNG.sync.read(this.png);
        this.width = width;
        this.pixels = Array.from({ length: width * height }, (_, i) => [...data.subarray(i * 4, i * 4 + 3)]);
    }

    at({ x, y }) {
        return this.pixels[Math.floor(y) * this.width + Math.floor(x)];
    }

    count(test) {
        return this.pixels.filter(test).length;
    }

    /** The count of pixels that differ. */
    differenceFrom(other) {
        return this.count((pixel, i) => pixel.some((value, k) => Math.abs(value - other.pixels[i][k]) > TOLERANCE));
    }
}

export function expectAlike(actual, expected, allowed = EDGE_PIXELS) {
    expect(expected.count(isDrawn), 'pixels drawn in the expected picture').to.be.above(allowed * 5);
    expect(actual.differenceFrom(expected), 'pixels that differ').to.be.at.most(allowed);
}

export function expectUnlike(actual, other) {
    expect(actual.differenceFrom(other), 'pixels that differ').to.be.above(EDGE_PIXELS * 5);
}
