import type { Material } from 'playcanvas';
import { Mat4, Vec3 } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { copy } from '../../../core/vector';
import { cutDecal } from '../../../geometry/decal';
import { CrackMaterial } from '../../view/crack-material';
import { Decals } from '../../view/decal-mesh';
import type { Renderer } from '../../../render/renderer';
import type { Prop } from './prop';
import { resourceOf } from '../../../engine/resources';

const point = new Vec3();
const toEntity = new Mat4();
const normalToEntity = new Mat4();

/** Puts impact decals on props. */
export class Marks {
    private crack: CrackMaterial | null = null;
    private serial = 0;

    constructor(private readonly renderer: Renderer) {}

    prepare(): void {
        this.crack ??= new CrackMaterial(this.renderer.device);
    }

    /** On the surface nearest to a point of the world. */
    add(prop: Prop, hit: Vector): void {
        const { config, kit, entity, placement: { position, rotation, scale, bake } } = prop;
        // The decal is cut at the prop's true size, so that it is square whatever the scale.
        const size = new Vec3(Math.abs(scale.x), scale.y, scale.z);
        rotation.clone().invert().transformVector(copy(point, hit).sub(position), point).x *= Math.sign(scale.x);
        const mark = cutDecal(kit.model.value.geometry, size, point, config.decalSize, this.serial++);
        if (mark.positions.length === 0) return;

        normalToEntity.transpose(toEntity.setScale(size.x, size.y, size.z).mul(bake));
        toEntity.invert();
        for (const each of mark.positions) copy(each, toEntity.transformPoint(copy(point, each), point));
        for (const each of mark.normals) {
            copy(each, normalToEntity.transformVector(copy(point, each), point).normalize());
        }
        const material = resourceOf<Material>(config.decalMaterial) ?? this.crack!.material;
        if (prop.decals) prop.decals.add(mark, config.maxDecals, material);
        else prop.decals = new Decals(this.renderer, entity, material, { layers: [...kit.layers] }, mark);
    }

    destroy(): void {
        this.crack?.destroy();
    }
}
