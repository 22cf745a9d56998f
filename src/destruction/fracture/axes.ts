import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { areaNormal } from './tagged-mesh';
import type { Vec } from './vec';
import { dot, norm, plus, times } from './vec';

/** Three unit vectors at right angles: the longest direction of a model, the middle one, and the thinnest. */
export type Axes = Vec[];

/** Two axes are not rotated if the surface is less correlated along them than this, so a cube keeps x, y and z. */
const MIN_CORRELATION = 0.2;

/** The principal axes of a surface, by Jacobi's rotations. */
export function* findAxes(mesh: TaggedMesh): Steps<Axes> {
    const { points, corners, tags } = mesh;
    const weightedSum: Vec = [0, 0, 0];
    const moments: Vec[] = [[0, 0, 0], [0, 0, 0], [0, 0, 0]];
    let totalWeight = 0;
    for (let t = 0; t < tags.length; t++) {
        const weight = norm(areaNormal(mesh, t));
        const a = corners[t * 3] * 3, b = corners[t * 3 + 1] * 3, c = corners[t * 3 + 2] * 3;
        totalWeight += weight;
        for (let i = 0; i < 3; i++) {
            const sum = points[a + i] + points[b + i] + points[c + i];
            weightedSum[i] += weight * sum / 3;
            for (let j = 0; j < 3; j++) {
                moments[i][j] += weight / 12 * ((sum + points[a + i]) * points[a + j] +
                    (sum + points[b + i]) * points[b + j] + (sum + points[c + i]) * points[c + j]);
            }
        }
        if (shouldYield(10)) yield;
    }
    const covariance = (u: Vec, v: Vec): number =>
        dot(u, moments.map(row => dot(row, v)) as Vec) - dot(u, weightedSum) * dot(v, weightedSum) / totalWeight;

    const axes: Axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
    for (let sweep = 0; sweep < 15; sweep++) {
        const i = sweep % 3, j = (sweep + 1) % 3;
        const u = axes[i], v = axes[j];
        const uu = covariance(u, u), vv = covariance(v, v), uv = covariance(u, v);
        if (uv * uv <= MIN_CORRELATION ** 2 * uu * vv) continue;
        const angle = Math.atan2(2 * uv, uu - vv) / 2;
        const cos = Math.cos(angle), sin = Math.sin(angle);
        axes[i] = plus(times(u, cos), v, sin);
        axes[j] = plus(times(v, cos), u, -sin);
    }
    return axes.sort((u, v) => covariance(v, v) - covariance(u, u));
}
