import { AppBase } from 'playcanvas';

/** Simulates without drawing, which is slow in software. */
export function step(frames = 1) {
    for (let i = 0; i < frames; i++) AppBase.getApplication().update(1 / 60);
}

/** Returns whether the condition came true in time. */
export function stepUntil(condition, maxFrames) {
    for (let i = 0; i < maxFrames && !condition(); i++) step();
    return condition();
}

/** As `stepUntil`, but yields to the event loop after each frame, which delivers the workers' replies. */
export async function playUntil(condition, maxFrames = 3000) {
    for (let i = 0; i < maxFrames && !condition(); i++) {
        step();
        await new Promise(resolve => setTimeout(resolve, 5));
    }
    return condition();
}

/** Draws a frame, and returns it as a PNG with the count of draw calls in all passes. */
export async function draw() {
    const app = AppBase.getApplication(), device = app.graphicsDevice;
    device._drawCallsPerFrame = 0;
    // The oldest engines begin and end a frame around `render`, and not in it.
    app.frameStart?.();
    app.render();
    app.frameEnd?.();
    // A canvas keeps its picture only until this task ends.
    const frame = { drawCalls: device._drawCallsPerFrame, png: device.canvas.toDataURL().split(',')[1] };
    const glError = device.gl?.getError();
    if (glError) console.error(`GL error 0x${glError.toString(16)}`);
    // WebGPU reports its errors later.
    await device.wgpu?.queue.onSubmittedWorkDone();
    return frame;
}
