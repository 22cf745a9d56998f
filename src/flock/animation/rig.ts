// Plays clips on a model's nodes and morph targets, as an anim component would, but leaves the entities as they are.
import type { AnimCurve, AnimTrack, Entity, GraphNode } from 'playcanvas';
import { AnimSnapshot, Mat4, Quat, Vec3 } from 'playcanvas';
import { loadQuaternion } from '../../core/quaternion';
import { load } from '../../core/vector';
import type { ModelPart } from '../../engine/model-reader';

/** What a clip sets on one node, by the name of the property. Each list is overwritten when the clip is sampled. */
type Channels = Map<string, ArrayLike<number>>;

const WEIGHT = 'weight.';

const position = new Vec3(), rotation = new Quat(), scale = new Vec3();

/** The nodes of a model. */
export class Rig {
    /** As the entities stand. */
    readonly rest = new RigPose(this);
    /** Where to look for a node. A skeleton need not be under the root. */
    private readonly trees: readonly GraphNode[];

    /** @param toModel - From the space of `root` to the model's. */
    constructor(readonly root: Entity, parts: readonly ModelPart[], readonly toModel = Mat4.IDENTITY) {
        // A hidden render component has no skin instance, but keeps its root bone.
        const bonesOf = ({ source: { node, skinInstance } }: ModelPart): GraphNode | GraphNode[] =>
            (node as Entity).render?.rootBone ?? skinInstance?.bones ?? [];
        this.trees = [...new Set(parts.flatMap(bonesOf)), root];
    }

    /** Whether a part has a skin, and this has all its bones. */
    skins({ mesh }: ModelPart): boolean {
        return !!mesh.skin?.boneNames.every(name => this.findByName(name));
    }

    /** The nodes that place a part: its skin's bones, or else its own node. Throws if a bone is missing. */
    bonesOf({ mesh, source }: ModelPart): GraphNode[] {
        return mesh.skin?.boneNames.map((name) => {
            const bone = this.findByName(name);
            if (!bone) throw new Error(`the skeleton has no bone '${name}'.`);
            return bone;
        }) ?? [source.node];
    }

    /** A clip's paths start at the root of its file, which a game often renames or puts under another entity. */
    findByPath(path: string[]): GraphNode | null {
        const { root } = this;
        const node = root.findByPath(path) ?? (path.length > 1 ? root.findByPath(path.slice(1)) : null);
        return node ?? this.findByName(path.at(-1)!) ?? (path.length === 1 ? root : null);
    }

    private findByName(name: string): GraphNode | null {
        return this.trees.reduce<GraphNode | null>((found, tree) => found ?? tree.findByName(name), null);
    }
}

/** A rig at a moment of a clip. With no clip, it is as the entities stand. */
export class RigPose {
    /** For each curve that the rig has no node for, the name that it looked for. */
    readonly missingNodes: readonly string[] = [];
    private readonly channels = new Map<GraphNode, Channels>();
    private readonly transforms = new Map<GraphNode, Mat4>();
    private readonly snapshot?: AnimSnapshot;

    constructor(private readonly rig: Rig, readonly clip?: AnimTrack) {
        if (!clip) return;
        this.snapshot = new AnimSnapshot(clip);
        this.missingNodes = clip.curves.flatMap((curve, i) => this.bind(curve, this.snapshot!._results[i]));
    }

    seek(time: number): this {
        this.clip!.eval(time, this.snapshot!);
        this.transforms.clear();
        return this;
    }

    /** Whether the clip has any say in where a part's vertices are. */
    moves(part: ModelPart): boolean {
        const { channels, rig } = this;
        const isPlaced = (node: GraphNode | null): boolean => !!node && node !== rig.root &&
            ([...channels.get(node)?.keys() ?? []].some(name => !name.startsWith(WEIGHT)) || isPlaced(node.parent));
        return rig.bonesOf(part).some(isPlaced) || this.weightChannelsOf(part).some(Boolean);
    }

    /** From a node's space to the model's. */
    transformOf(node: GraphNode): Mat4 {
        const { root, toModel } = this.rig;
        if (node === root) return toModel;
        if (!this.transforms.has(node)) {
            const parent = node.parent ? this.transformOf(node.parent) : root.getWorldTransform().clone().invert();
            const local = this.localTransformOf(node);
            this.transforms.set(node, local.mul2(parent, local));
        }
        return this.transforms.get(node)!;
    }

    weightsOf(part: ModelPart): number[] {
        return this.weightChannelsOf(part).map((channel, i) => channel?.[0] ?? part.weights[i] ?? 0);
    }

    /** Returns the names of the curve's nodes that the rig lacks. */
    private bind({ paths }: AnimCurve, values: ArrayLike<number>): string[] {
        return paths.flatMap(({ entityPath, propertyPath }) => {
            const node = this.rig.findByPath(entityPath);
            if (!node) return entityPath.slice(-1);
            this.channels.set(node, (this.channels.get(node) ?? new Map()).set(propertyPath[0], values));
            return [];
        });
    }

    private weightChannelsOf({ mesh, source }: ModelPart): (ArrayLike<number> | undefined)[] {
        const channels = this.channels.get(source.node);
        const targets = mesh.morph?.targets ?? [];
        return targets.map(({ name }, i) => channels?.get(`${WEIGHT}name.${name}`) ?? channels?.get(WEIGHT + i));
    }

    private localTransformOf(node: GraphNode): Mat4 {
        const [moved, turned, scaled] = ['localPosition', 'localRotation', 'localScale']
            .map(name => this.channels.get(node)?.get(name));
        return new Mat4().setTRS(
            moved ? load(position, moved, 0) : node.getLocalPosition(),
            turned ? loadQuaternion(rotation, turned, 0).normalize() : node.getLocalRotation(),
            scaled ? load(scale, scaled, 0) : node.getLocalScale()
        );
    }
}
