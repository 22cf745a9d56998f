import { Color } from 'playcanvas';

const blend = new Color();

/** The colour that lies `t` of the way along a list of them, as r, g, b, a. */
export function colorAlong(colors, t, brightness = 1) {
    const at = Math.min(Math.max(t, 0), 1) * (colors.length - 1), index = Math.floor(at);
    const { r, g, b } = blend.lerp(colors[index], colors[index + 1] ?? colors[index], at - index);
    return [r * brightness, g * brightness, b * brightness, 1];
}
