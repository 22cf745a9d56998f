import { hashToVector } from '../../core/random';
import { ONE, ZERO, set, vector } from '../../core/vector';
import { fitShape } from '../../geometry/fit-shape';
import type { Shape } from '../../geometry/shape';
import { ShapeKind } from '../../geometry/shape';
import { BodyState, CommandWriter } from './command-writer';
import { Op, Role, Trait } from './layout';
import { Materials } from './materials';
import { BodyShape } from './shapes/body-shape';
import { ShapeRegistry } from './shapes/shape-registry';
import { Solver } from './solver';

const BODIES = 48;
const STEPS = 40;

const warmModules = new WeakSet<WebAssembly.Module>();

/**
 * Drops a small heap in a solver of its own, once for a page. Browsers compile WebAssembly function by function as it
 * first runs, and optimize only what has run for a while, which would otherwise fall into a game's first explosion.
 */
export function warmUp(module: WebAssembly.Module): void {
    if (warmModules.has(module)) return;
    warmModules.add(module);
    const solver = new Solver(module), { exports } = solver;
    solver.configure({
        steps: 1, dt: 1 / 60, gravity: vector(0, -10, 0), lostHeight: -Infinity, leadSteps: 0, leastSize: 0,
        viewpoints: []
    });
    solver.execute(describeHeap(), 1);
    for (let n = 0; n < STEPS; n++) {
        exports.collide();
        exports.solve();
        exports.report(0);
    }
}

/** Boxes and octahedra, over a floor of one triangle. */
function describeHeap(): Int32Array {
    const commands = new CommandWriter(), shapes = new ShapeRegistry(commands);
    const state = new BodyState(), shape = new BodyShape(), size = vector(0.2, 0.2, 0.2);
    const fit = (kind: ShapeKind, corners: number[], indices: number[] = []): Shape => fitShape(
        { positions: Float32Array.from(corners), indices: Uint32Array.from(indices) },
        { kind, axis: null, offset: ZERO, maxHullPoints: 6 }
    );
    const octahedron = [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1];
    const pieces = [fit(ShapeKind.Box, octahedron), fit(ShapeKind.Hull, octahedron)];
    const floor = fit(ShapeKind.Mesh, [-9, 0, -9, 0, 0, 9, 9, 0, -9], [0, 1, 2]);

    state.material = new Materials(commands).defineSurface({ friction: 0.5, rollingFriction: 0, restitution: 0.3 });
    state.group = state.mask = 1;
    commands.addBody(Op.Put, -1, state, shapes.acquire(shape, floor, ONE));
    state.role = Role.Dynamic;
    state.traits = Trait.HasWeight;
    for (let id = 0; id < BODIES; id++) {
        set(state.position, id % 4 * 0.41, 0.2 + (id >> 4) * 0.41, (id >> 2) % 4 * 0.41);
        hashToVector(state.velocity, id, 0);
        commands.addBody(Op.Put, id, state, shapes.acquire(shape, pieces[id % 3 && 1], size));
    }
    return commands.take();
}
