import { Script, Vec3 } from 'playcanvas';
import { meshOf, partOf, release } from '../geometry.mjs';
import { fractureGeometry } from '../instanced-physics.mjs';
import { listenToApp } from '../page.mjs';
import { Bodies, makeDrawn, pushAt } from './bodies.mjs';

/** The factor on `pieces` for each `pieceDensity`. */
const DENSITIES = { low: 0.5, medium: 1, high: 2 };

/**
 * Stands in for the debris of the scene's props, with an entity for each piece. The pieces are cut when the scene
 * starts, as an artist would have cut them beforehand. The props still keep their own health.
 */
export class EntityPieces extends Script {
    static scriptName = 'entityPieces';

    /** The pieces of each model, by its first mesh. */
    cuts = new Map();
    /** The blast of this frame. */
    blast = null;

    get count() {
        return this.bodies.entities.length;
    }

    initialize() {
        this.bodies = new Bodies(this);
        for (const prop of this.app.root.findScripts('destructibleComponent')) {
            if (prop.enabled) this.takeOver(prop);
        }
        listenToApp(this, 'blast', blast => (this.blast = blast));
        this.once('destroy', () => {
            for (const { parts, hull } of [...this.cuts.values()].flat()) {
                for (const mesh of [hull, ...parts.map(part => part.mesh)]) release(mesh);
            }
        });
    }

    postUpdate() {
        this.blast = null;
    }

    takeOver(prop) {
        const { meshInstances } = prop.entity.render, [{ mesh }] = meshInstances;
        if (!this.cuts.has(mesh)) this.cuts.set(mesh, this.cut(meshInstances, prop));
        const materials = meshInstances.map(({ material }) => material);
        prop.mode = 'none';
        prop.on('break', () => this.cuts.get(mesh).forEach(piece => this.addPiece(prop, piece, materials)));
        prop.on('reset', () => this.bodies.clear());
    }

    cut(meshInstances, { pieces, pieceDensity, pattern, thickness, maxHullVertices }) {
        const device = this.app.graphicsDevice;
        const options = { pieces: pieces * DENSITIES[pieceDensity], pattern, thickness, maxHullVertices };
        try {
            const { fragments } = fractureGeometry(meshInstances.map(({ mesh }) => partOf(mesh)), options);
            return fragments.map(({ centroid, volume, parts, hull }) => ({
                centroid: new Vec3(centroid),
                volume,
                parts: parts.map(part => ({ mesh: meshOf(device, part), source: Math.max(part.source, 0) })),
                hull: meshOf(device, { positions: hull.points, indices: hull.triangles })
            }));
        } catch (error) {
            // A visitor's model may have too many triangles.
            console.warn(error.message);
            return [];
        }
    }

    addPiece({ entity: prop, density, friction, debrisGroup }, { centroid, volume, parts, hull }, materials) {
        const entity = makeDrawn('Piece', parts.map(({ mesh, source }) => ({ mesh, material: materials[source] })));
        entity.setPosition(prop.getWorldTransform().transformPoint(centroid));
        entity.setRotation(prop.getRotation());
        entity.setLocalScale(prop.getLocalScale());
        const body = this.bodies.add(
            entity,
            { type: 'mesh', convexHull: true, render: { meshes: [hull] } },
            { mass: volume * density, friction, angularDamping: 0.3, group: debrisGroup }
        );
        if (this.blast) body.linearVelocity = pushAt(entity.getPosition(), this.blast);
    }
}
