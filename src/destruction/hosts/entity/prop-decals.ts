import type { Material } from 'playcanvas';
import { Mat4, Vec3 } from 'playcanvas';
import { Bounds } from '../../../core/bounds';
import type { Vector } from '../../../core/vector';
import { copy } from '../../../core/vector';
import { resourceOf } from '../../../engine/resources';
import type { DecalGeometry } from '../../../geometry/decal';
import { projectDecal } from '../../../geometry/decal';
import { standsAround } from '../../structures/search';
import { DecalMesh } from '../../view/decal-mesh';
import type { Prop } from './prop';

const point = new Vec3();
const toEntity = new Mat4();
const normalToEntity = new Mat4();

/** Puts a decal on the surface of a prop that is nearest to a point in world space. */
export function addDecal(prop: Prop, hitPoint: Vector): void {
    const { config, assets, transform: { position, rotation, scale, bake } } = prop;
    const { effects, renderer } = prop.registry.breakables;
    if (!hasBacking(prop, hitPoint)) return;
    // The decal is cut from the model at the prop's true size, so that it is square whatever the scale.
    const size = new Vec3(Math.abs(scale.x), scale.y, scale.z);
    copy(point, hitPoint).sub(position);
    rotation.clone().invert().transformVector(point, point);
    point.x *= Math.sign(scale.x);
    const decal = projectDecal(assets.model.value.geometry, size, point, config.decalSize, effects.nextDecalSeed++);
    if (decal.positions.length === 0) return;

    moveToEntitySpace(decal, size, bake);
    const material = resourceOf<Material>(config.decalMaterial) ?? effects.crack!.material;
    if (prop.decals) prop.decals.add(decal, config.maxDecals, material);
    else prop.decals = new DecalMesh(renderer, prop.entity, material, { layers: [...assets.layers] }, decal);
}

/** Drops the decals that would hang in a structure's holes. */
export function removeFloatingDecals(prop: Prop): void {
    const matrix = prop.entity.getWorldTransform();
    const isLeft = prop.decals?.keep(({ positions }) => {
        const bounds = positions.reduce((box, position) => box.addSphere(position), new Bounds());
        return hasBacking(prop, matrix.transformPoint(bounds.getCenter(point), point));
    });
    if (!isLeft) clearDecals(prop);
}

function hasBacking({ structure, config }: Prop, center: Vector): boolean {
    return !structure?.isHoled || standsAround(structure, center, config.decalSize / 2);
}

export function clearDecals(prop: Prop): void {
    prop.decals?.destroy();
    prop.decals = null;
}

/** Undoes the scale and the bake of the space in which a decal was cut. */
function moveToEntitySpace({ positions, normals }: DecalGeometry, size: Vec3, bake: Mat4): void {
    const fromEntity = toEntity.setScale(size.x, size.y, size.z).mul(bake);
    normalToEntity.transpose(fromEntity);
    toEntity.invert();
    for (const position of positions) {
        toEntity.transformPoint(copy(point, position), point);
        copy(position, point);
    }
    for (const normal of normals) {
        normalToEntity.transformVector(copy(point, normal), point);
        copy(normal, point.normalize());
    }
}
