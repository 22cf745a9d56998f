import type { AppBase, Script } from 'playcanvas';
import { BoxGeometry, Entity, Mesh, StandardMaterial, Vec3 } from 'playcanvas';
import {
    CollisionHitSender, DestructibleComponent, FlockManager, InstancedPhysicsActor, InstancedPhysicsSubsystem,
    MeleeHitSender
} from 'playcanvas-instanced-physics';

type With<Scripts> = Entity & { script: Scripts };

function addBox(x: number, z: number, ...components: ('collision' | 'rigidbody')[]): Entity {
    const entity = new Entity('example');
    entity.setPosition(x, 0.5, z);
    entity.addComponent('render', { type: 'box' });
    for (const type of components) entity.addComponent(type);
    entity.addComponent('script');
    return entity;
}

function addScript<T extends Script>(entity: Entity, type: new (args: never) => T): T {
    return entity.script!.create(type as new () => T)!;
}

/** The names that an example may use without declaring them. Its rays hit something, and its blasts a prop. */
export class Scene {
    sim: InstancedPhysicsSubsystem;
    actor: InstancedPhysicsActor;
    flock: FlockManager;
    keg: DestructibleComponent;

    entity = addBox(0, 0, 'collision', 'rigidbody');
    crate = addBox(5, 5);
    rock = addBox(-5, 5);
    bomb = addBox(20, 2);
    hawk = addBox(0, 9);
    player = addBox(0, -9);
    camera = addBox(-20, 20);
    gun = addBox(-9, -9);
    sword = addBox(9, -9) as With<{ meleeHitSender: MeleeHitSender }>;
    barrel = addBox(9, 9, 'collision', 'rigidbody') as With<{ collisionHitSender: CollisionHitSender }>;
    template = { instantiate: (): Entity => this.rock.clone() };

    position = new Vec3(-20, 3, 5);
    start = new Vec3(-20, 0.5, 20);
    end = new Vec3(-20, 0.5, -20);
    farPoint = this.end;
    muzzle = new Vec3(0, 0.5, 20);
    target = new Vec3(0, 0.5, -20);
    linearVelocity = new Vec3(1, 0, 0);
    impulse = new Vec3(0, 500, 0);
    hit = { point: new Vec3(0.5, 0.5, 0) };
    score = 0;

    geometry = new BoxGeometry();
    positions = this.geometry.positions!;
    normals = this.geometry.normals;
    uvs = this.geometry.uvs;
    indices = this.geometry.indices;
    mesh: Mesh;
    material = new StandardMaterial();

    constructor(public app: AppBase) {
        const [pile, sky, keg] = [addBox(-20, 0), addBox(0, 40), addBox(20, 0)];
        for (const each of [...Object.values(this), pile, sky, keg]) {
            if (each instanceof Entity) app.root.addChild(each);
        }
        this.sim = InstancedPhysicsSubsystem.get(app);
        this.actor = addScript(pile, InstancedPhysicsActor);
        this.actor.spawn();
        this.flock = addScript(sky, FlockManager);
        this.keg = addScript(keg, DestructibleComponent);
        this.mesh = Mesh.fromGeometry(app.graphicsDevice, this.geometry);
        this.barrel.rigidbody!.type = 'dynamic';
        addScript(this.sword, MeleeHitSender);
        addScript(this.barrel, CollisionHitSender);
    }
}
