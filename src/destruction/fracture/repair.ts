import { append, close } from './close';
import type { Measures, Mesh } from './mesh';
import { emptyMesh, measure, turnInsideOut } from './mesh';
import { findShells, link } from './shells';
import type { Steps } from './steps';
import { due } from './steps';
import { cross, dot, minus, pointAt, unit } from './vec';
import { stitchJunctions, weld, weldCracks } from './weld';

/**
 * Closed surfaces that face out of their solid. A triangle's tag is the index of the source triangle that it lies on,
 * or `~index` if repair made it.
 */
export interface Solid extends Mesh {
    /** For each triangle, its body: one outer shell with its cavities. Bodies may overlap. */
    bodies: number[];
}

interface ClosedShell extends Measures {
    mesh: Mesh;
    /** The shell in which this one is a cavity. */
    host?: ClosedShell;
    body: number;
}

/** A closed shell that is thinner than this on average has no inside. */
const LEAST_DEPTH = 1e-8;

/** Makes a solid of any triangles. */
export function* repair(source: Mesh): Steps<Solid> {
    let mesh = yield* weld(source), links = yield* link(mesh);
    for (const mend of [weldCracks, stitchJunctions]) {
        if (!links.twins.includes(-1)) break;
        mesh = yield* mend(mesh, links.twins);
        links = yield* link(mesh);
    }

    const { area } = yield* measure(mesh), shells: ClosedShell[] = [];
    for (const shell of yield* findShells(mesh, links)) {
        const closed = shell.rim.length ? yield* close(shell, area) : shell;
        const measures = yield* measure(closed);
        if (due(300)) yield;
        // The inner side of a two-sided solid would either hollow it out or double it.
        const isLining = measures.volume < 0 && shell.backed > 0.9;
        if (!isLining && Math.abs(measures.volume) > measures.area * LEAST_DEPTH + 1e-16) {
            shells.push({ ...measures, mesh: closed, body: shells.length });
        }
    }
    if (!shells.length) throw new Error('The mesh cannot be fractured: none of its triangles has an area.');

    yield* findCavities(shells);
    const solid: Solid = { ...emptyMesh(mesh.points), bodies: [] };
    for (const shell of shells) {
        const outer = shell.host ?? shell;
        if (outer.volume < 0) yield* turnInsideOut(shell.mesh);
        yield* append(solid, shell.mesh);
        while (solid.bodies.length < solid.tags.length) {
            solid.bodies.push(outer.body);
            if (due(2)) yield;
        }
    }
    return solid;
}

/** A cavity lies wholly inside a shell that is wound the other way. Any other inverted shell is a mistake. */
function* findCavities(shells: ClosedShell[]): Steps {
    const outward = shells.filter(shell => shell.volume > 0), inward = shells.filter(shell => shell.volume < 0);
    if (!outward.length || !inward.length) return;
    for (const shell of [...shells].sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume))) {
        for (const other of shell.volume > 0 ? inward : outward) {
            if (due(5)) yield;
            const fits = shell.min.every((min, k) => min > other.min[k] && shell.max[k] < other.max[k]);
            if (!fits || other.host || !(yield* holds(other.mesh, shell.mesh))) continue;
            shell.host = other;
            break;
        }
    }
}

/** Tries a few vertices of `inner`, by the solid angle under which they see `outer`. */
function* holds(outer: Mesh, inner: Mesh): Steps<boolean> {
    const { points, corners } = outer, stride = Math.ceil(inner.corners.length / 12);
    for (let at = 0; at < inner.corners.length; at += stride) {
        const eye = pointAt(points, inner.corners[at]);
        let halfAngle = 0;
        for (let h = 0; h < corners.length; h += 3) {
            const [a, b, c] = [0, 1, 2].map(k => unit(minus(pointAt(points, corners[h + k]), eye)));
            halfAngle += Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
            if (due(30)) yield;
        }
        if (Math.abs(halfAngle) < Math.PI) return false;
    }
    return true;
}
