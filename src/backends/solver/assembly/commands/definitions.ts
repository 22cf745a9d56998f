// The materials and shapes that bodies name by number.
import { Op } from '../../layout';
import { Material } from '../data/material';
import { Hull } from '../narrow/hull';
import { Mesh } from '../narrow/mesh';
import { LIST_BYTES, List } from '../store/list';
import { addressOf, create, destroy } from '../store/memory';
import { Command } from './command';

const materials = changetype<List<usize>>(memory.data(LIST_BYTES));
/** Hulls and meshes. Number 0 is never defined, and stands for a primitive. */
const shapes = changetype<List<usize>>(memory.data(LIST_BYTES));

export function materialWithId(id: i32): Material {
    return changetype<Material>(materials.at(id));
}

export function shapeWithId(id: i32): usize {
    return id === 0 ? 0 : shapes.at(id);
}

/** Runs a command that defines something, or drops it. */
export function define(command: Command): void {
    const op = command.op, id = command.id, from = command.payload;
    const list = op === Op.DefineMaterial || op === Op.DropMaterial ? materials : shapes;
    list.padTo(id + 1);
    const old = list.at(id);
    list.set(id, 0);
    if (op === Op.DefineMaterial) list.set(id, copyMaterial(from, old));
    else if (op === Op.DefineHull) list.set(id, addressOf(Hull.copyOf(from)));
    else if (op === Op.DefineMesh) list.set(id, addressOf(Mesh.copyOf(from)));
    else if (op === Op.DropMaterial) destroy(changetype<Material>(old));
    else if (op === Op.DropHull) changetype<Hull>(old).destroy();
    else changetype<Mesh>(old).destroy();
}

/** A material that is defined again stays where its bodies have it. */
function copyMaterial(from: usize, old: usize): usize {
    const material = old === 0 ? addressOf(create<Material>()) : old;
    memory.copy(material, from, offsetof<Material>());
    return material;
}
