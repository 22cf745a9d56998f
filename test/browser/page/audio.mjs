import { Vec3 } from 'playcanvas';

const { AudioContext: RealContext } = window;

/** Notes where each sound starts, as the listener has it. `isLocked` gives it the rule of iOS. */
export function listen({ isLocked = false } = {}) {
    const heard = [];
    window.AudioContext = class extends RealContext {
        constructor() {
            super();
            window.AudioContext = RealContext;
            if (isLocked) this.lock();
        }

        /** As when the context is made outside a gesture, or a phone call interrupts it. */
        lock() {
            this.isLocked = true;
            this.suspend();
        }

        get state() {
            return this.isLocked ? 'suspended' : super.state;
        }

        /** Only the end of a touch unlocks it. */
        resume() {
            if (window.event?.type === 'touchend') this.isLocked = false;
            return this.isLocked ? new Promise(() => {}) : super.resume();
        }

        createBufferSource() {
            const source = super.createBufferSource(), { connect, start } = source;
            let panner;
            source.connect = node => connect.call(source, panner = node);
            source.start = (...args) => {
                if (panner instanceof PannerNode) heard.push(bearingOf(panner, this.listener));
                start.apply(source, args);
            };
            return source;
        }
    };
    return heard;
}

/** Metres to the listener's right, above it and ahead of it. */
function bearingOf(panner, listener) {
    const read = (node, name) => new Vec3([...'XYZ'].map(axis => node[name + axis].value));
    const offset = read(panner, 'position').sub(read(listener, 'position'));
    const [forward, up] = [read(listener, 'forward'), read(listener, 'up')];
    return [new Vec3().cross(forward, up), up, forward].map(axis => Math.round(offset.dot(axis) * 100) / 100 + 0);
}
