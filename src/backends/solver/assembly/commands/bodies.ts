// The commands on one body.
import { BodyRow, Role, Trait } from '../../layout';
import { checkFatBox } from '../broad/fat-box';
import { addBody } from '../broad/lifecycle';
import { refreshPairsOf } from '../broad/pairs';
import { fallAsleep, halt, markDisturbed, wake, watchSleeper } from '../broad/sleep';
import { interruptStride } from '../broad/stride';
import { Body, BodyFlag, COLLIDER_ROOT_INVERSE_INERTIA, NEVER } from '../data/body';
import { firstPairOf } from '../data/pair';
import { bodyWithId, environment, movingColliders } from '../data/world';
import { add, div, root, splat, sub, withW } from '../math/simd';
import { compose, scale, turnBetween, unrotate } from '../math/vector';
import { combineSurfaces } from '../narrow/manifolds';
import { LIST_BYTES, List } from '../store/list';
import { addressOf, create } from '../store/memory';
import { Command } from './command';
import { materialWithId, shapeWithId } from './definitions';

const FORCE_WORDS = BodyRow.Position;

/** Copies of the `Force` commands since the last `clearForces`. */
const forces = changetype<List<u32>>(memory.data(LIST_BYTES));

/** @param model - The command that has all but the id, the pose and the velocities. */
export function putBody(command: Command, model: Command): void {
    const body = create<Body>();
    body.id = command.id;
    body.role = model.integerAt(BodyRow.Role);
    body.flags = model.integerAt(BodyRow.Traits);
    body.stride = 1;
    body.carriedAt = NEVER;
    body.changedAt = body.isDynamic ? environment.step : NEVER;
    takeShape(body, model);
    takeMass(body, model);
    body.position = command.vectorAt(BodyRow.Position);
    body.positionLow = command.vectorAt(BodyRow.PositionLow);
    body.rotation = body.previousRotation = rotationOf(body, command);
    body.material = materialWithId(model.integerAt(BodyRow.Material));
    body.filter = model.integerAt(BodyRow.Filter);
    addBody(body);
    if (body.has(Trait.PutToSleep)) fallAsleep(body);
    else if (body.isDynamic) start(body, command);
}

export function refreshBody(body: Body, command: Command): void {
    if (body.stride > 1) interruptStride(body);
    const angularVelocity = body.angularVelocity;
    body.flags = (body.flags & ~Trait.HasWeight) | (command.integerAt(BodyRow.Traits) & Trait.HasWeight);
    takeMass(body, command);
    setAngularVelocity(body, angularVelocity);
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) combineSurfaces(manifold);
    }
    if (body.isAsleep) watchSleeper(body);
}

export function pushBody(body: Body, command: Command): void {
    if (!body.isDynamic) return;
    start(body, command);
    checkFatBox(body);
}

export function addForce(body: Body, command: Command): void {
    if (body.isDynamic) memory.copy(forces.extend(FORCE_WORDS), addressOf(command), FORCE_WORDS * 4);
}

/** Call as each step begins. */
export function applyForces(): void {
    for (let at = 0; at < forces.size; at += FORCE_WORDS) {
        const command = changetype<Command>(forces.addressAt(at)), body = bodyWithId(command.id);
        if (!body || !body.isDynamic) continue;
        wake(body);
        const force = command.vectorAt(BodyRow.Velocity), torque = command.vectorAt(BodyRow.AngularVelocity);
        body.applyImpulse(scale(force, environment.dt), scale(torque, environment.dt));
        markDisturbed(body);
        checkFatBox(body);
    }
}

export function clearForces(): void {
    forces.size = 0;
}

/** Sets a collider moving, so that it goes the command's share of the way to its pose in some seconds. */
export function aimCollider(collider: Body, command: Command, seconds: f32): void {
    const high = sub(command.vectorAt(BodyRow.Position), collider.position);
    const low = sub(command.vectorAt(BodyRow.PositionLow), collider.positionLow);
    const angles = turnBetween(collider.rotation, rotationOf(collider, command));
    const rate = command.numberAt(BodyRow.Share) / seconds;
    if (!collider.has(BodyFlag.Awake)) movingColliders.push(collider);
    wake(collider);
    collider.flags |= BodyFlag.Aimed;
    collider.velocity = scale(add(high, low), rate);
    collider.spin = scale(angles, rate / COLLIDER_ROOT_INVERSE_INERTIA);
    markDisturbed(collider);
    checkFatBox(collider);
}

/** @param stopsOthers - Whether the colliders that have not been aimed are to stop. */
export function finishAiming(stopsOthers: bool): void {
    let kept = 0;
    for (let i = 0; i < movingColliders.size; i++) {
        const collider = movingColliders.at(i);
        if (collider.has(BodyFlag.Aimed) || !stopsOthers) movingColliders.set(kept++, collider);
        else stopCollider(collider);
        collider.flags &= ~BodyFlag.Aimed;
    }
    movingColliders.size = kept;
}

/** Its pairs have not been charged for its last move, which halting forgets. */
function stopCollider(collider: Body): void {
    halt(collider);
    refreshPairsOf(collider);
}

function takeShape(body: Body, command: Command): void {
    body.kind = command.integerAt(BodyRow.Kind);
    body.shape = shapeWithId(command.integerAt(BodyRow.Shape));
    body.scale = command.numberAt(BodyRow.Scale);
    body.half = command.vectorAt(BodyRow.Half);
    body.frame = command.quaternionAt(BodyRow.Frame);
    body.radius = command.numberAt(BodyRow.Radius);
    body.innerRadius = command.numberAt(BodyRow.InnerRadius);
    body.rounding = command.numberAt(BodyRow.Rounding);
    body.pivotDistance = command.numberAt(BodyRow.PivotDistance);
}

function takeMass(body: Body, command: Command): void {
    body.ownInverseMass = body.loadedInverseMass = 1 / command.numberAt(BodyRow.Mass);
    body.inverseMass = body.role === Role.Collider
        ? withW(splat(COLLIDER_ROOT_INVERSE_INERTIA), 0)
        : withW(div(splat(1), root(command.quaternionAt(BodyRow.Inertia))), body.ownInverseMass);
    body.gravityScale = body.role !== Role.Collider && body.has(Trait.HasWeight) ? 1 : 0;
}

function rotationOf(body: Body, command: Command): v128 {
    return compose(command.quaternionAt(BodyRow.Rotation), body.frame);
}

function setAngularVelocity(body: Body, velocity: v128): void {
    body.spin = withW(div(unrotate(body.rotation, velocity), withW(body.inverseMass, 1)), 0);
}

function start(body: Body, command: Command): void {
    wake(body);
    // TypeScript knows that it is awake.
    body.flags &= ~BodyFlag.WasAtRest;
    body.velocity = command.vectorAt(BodyRow.Velocity);
    setAngularVelocity(body, command.vectorAt(BodyRow.AngularVelocity));
    markDisturbed(body);
}
