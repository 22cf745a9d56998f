// An agent and an entity that play one clip, for comparing them.
import * as pc from 'playcanvas';

/** Metres that the longest side of an animal has. */
const SIZE = 4.5;
const PLACE = new pc.Vec3(0, 1.6, 1);
/** So slow that an agent stays where it is put. Its clips still play at their own pace. */
const SPEED = 1e-4;

/** Loads a GLB, from a URL or from its bytes. Returns the container. */
export function loadAnimal({ loadContainer }, file) {
    return loadContainer(typeof file === 'string' ? file : URL.createObjectURL(new Blob([Uint8Array.from(file)])));
}

export async function loadClip({ app }, url) {
    const asset = new pc.Asset(url, 'animation', { url });
    app.assets.add(asset);
    await new Promise(resolve => (asset.ready(resolve), app.assets.load(asset)));
    return asset;
}

/** A flock of one that heads along -X, and its twin: the same model under an anim component, where the agent is. */
export class Twins {
    constructor({ addEntity, addFlock }, container, properties) {
        const holder = addEntity();
        holder.addChild(container.instantiateRenderEntity());
        this.flock = addFlock({
            count: 1, size: SIZE, sizeVariation: 0, colorVariation: 0, banking: 0, avoidStatic: false,
            minSpeed: SPEED, maxSpeed: SPEED, maxAcceleration: 0, ...properties
        }, holder);
        this.flock.setPosition(0, PLACE);
        this.flock.setVelocity(0, new pc.Vec3(-SPEED, 0, 0));

        this.model = container.instantiateRenderEntity();
        this.twin = addEntity();
        this.twin.addChild(this.model);
        this.fit(properties.forwardAxis === '+z' ? -90 : 90);
        this.model.addComponent('anim');
        this.twin.enabled = false;
    }

    fit(yaw) {
        const bounds = new pc.BoundingBox(), positions = [];
        for (const { mesh, node } of this.model.findComponents('render').flatMap(each => each.meshInstances)) {
            const own = [], count = mesh.getPositions(own);
            for (let i = 0; i < count; i++) {
                const point = new pc.Vec3(own.slice(i * 3, i * 3 + 3));
                positions.push(...node.getWorldTransform().transformPoint(point).toArray());
            }
        }
        bounds.compute(positions);
        const scale = SIZE / 2 / Math.max(...bounds.halfExtents.toArray());
        this.twin.setLocalScale(scale, scale, scale);
        this.twin.setEulerAngles(0, yaw, 0);
        this.twin.setPosition(this.twin.getRotation().transformVector(bounds.center).mulScalar(-scale).add(PLACE));
    }

    /** How far the agent is through its clip, from 0 to 1. Only the rows that the GPU draws have it. */
    get phase() {
        const [batch] = this.drawn;
        return new Float32Array(batch.instancingData.vertexBuffer.lock())[11] % 1;
    }

    get drawn() {
        return this.flock.app.scene.layers.getLayerByName('World').meshInstances.filter(each => each.instancingData);
    }

    /** Starts the twin at the agent's phase. From then on, each goes by its own clock. */
    play(track) {
        const { anim } = this.model;
        this.twin.enabled = true;
        anim.assignAnimation(track.name, track);
        anim.baseLayer.play(track.name);
        anim.update(0);
        anim.baseLayer.activeStateCurrentTime = this.phase * track.duration;
        anim.update(0);
    }

    /** Shows the agent or the twin, and leaves the other running. */
    show(isAgent) {
        for (const render of this.model.findComponents('render')) render.enabled = !isAgent;
        this.flock.setPosition(0, isAgent ? PLACE : new pc.Vec3(0, -11, 11));
    }
}
