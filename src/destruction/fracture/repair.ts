import { closeShell } from './close-shell';
import { findAdjacency, findShells } from './shells';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Measures, TaggedMesh } from './tagged-mesh';
import { append, emptyMesh, flipWinding, measure } from './tagged-mesh';
import { cross, dot, minus, pointAt, unit } from './vec';
import { fixTJunctions, weld, weldCracks } from './weld';

/**
 * Closed surfaces whose normals point out of the solid. A triangle's tag is the index of the source triangle that it
 * lies on. A triangle that repair added has the tag `~index` of a source triangle beside it.
 */
export interface SolidMesh extends TaggedMesh {
    /** For each triangle, its component: one outer shell with its cavities. Components may overlap. */
    components: number[];
}

interface ClosedShell extends Measures {
    mesh: TaggedMesh;
    /** The shell in which this one is a cavity. */
    container?: ClosedShell;
    component: number;
}

/** A closed shell that is thinner than this on average has no inside. */
const MIN_THICKNESS = 1e-8;

/**
 * Makes a solid of any triangle soup: welds it, closes its shells, and winds them outward.
 * @param walls - The thickness of a vessel that is one sheet, if the model is to be hollow.
 */
export function* repair(source: TaggedMesh, walls = 0): Steps<SolidMesh> {
    let mesh = yield* weld(source);
    let adjacency = yield* findAdjacency(mesh);
    for (const fix of [weldCracks, fixTJunctions]) {
        if (!adjacency.twins.includes(-1)) break;
        mesh = yield* fix(mesh, adjacency.twins);
        adjacency = yield* findAdjacency(mesh);
    }

    const { area } = yield* measure(mesh);
    const shells: ClosedShell[] = [];
    for (const shell of yield* findShells(mesh, adjacency)) {
        const closed = shell.boundary.length ? yield* closeShell(shell, area, walls) : shell;
        const measures = yield* measure(closed);
        if (shouldYield(300)) yield;
        // A two-sided solid repeats its surface facing inward. That copy would either hollow the solid or double it.
        const isInnerSide = measures.volume < 0 && shell.backToBackFraction > 0.9;
        const hasInside = Math.abs(measures.volume) > measures.area * MIN_THICKNESS + 1e-16;
        if (hasInside && !isInnerSide) shells.push({ ...measures, mesh: closed, component: shells.length });
    }
    if (!shells.length) throw new Error('The mesh cannot be fractured: none of its triangles has an area.');

    yield* findCavities(shells);
    const solid: SolidMesh = { ...emptyMesh(mesh.points), components: [] };
    for (const shell of shells) {
        const outer = shell.container ?? shell;
        if (outer.volume < 0) yield* flipWinding(shell.mesh);
        yield* append(solid, shell.mesh);
        while (solid.components.length < solid.tags.length) {
            solid.components.push(outer.component);
            if (shouldYield(2)) yield;
        }
    }
    return solid;
}

/**
 * Sets the `container` of each cavity: a shell that lies wholly inside one that is wound the other way. Any other
 * inverted shell is a modelling mistake.
 */
function* findCavities(shells: ClosedShell[]): Steps {
    const outward = shells.filter(shell => shell.volume > 0);
    const inward = shells.filter(shell => shell.volume < 0);
    if (!outward.length || !inward.length) return;
    const largestFirst = [...shells].sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
    for (const shell of largestFirst) {
        for (const other of shell.volume > 0 ? inward : outward) {
            if (shouldYield(5)) yield;
            const fits = shell.min.every((min, k) => min > other.min[k] && shell.max[k] < other.max[k]);
            if (!fits || other.container || !(yield* encloses(other.mesh, shell.mesh))) continue;
            shell.container = other;
            break;
        }
    }
}

/** Tests about 12 vertices of `inner`. A point is inside if `outer` subtends a solid angle of over 2π there. */
function* encloses(outer: TaggedMesh, inner: TaggedMesh): Steps<boolean> {
    const { points, corners } = outer;
    const stride = Math.ceil(inner.corners.length / 12);
    for (let at = 0; at < inner.corners.length; at += stride) {
        const point = pointAt(points, inner.corners[at]);
        let halfAngle = 0;
        for (let h = 0; h < corners.length; h += 3) {
            const [a, b, c] = [0, 1, 2].map(k => unit(minus(pointAt(points, corners[h + k]), point)));
            halfAngle += Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
            if (shouldYield(30)) yield;
        }
        if (Math.abs(halfAngle) < Math.PI) return false;
    }
    return true;
}
