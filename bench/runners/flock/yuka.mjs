import * as yuka from 'yuka';
import { DT } from '../../support/constants.mjs';

/** A query tests every cell, so finer is not faster. This is about the best for 20,000 agents. */
const CELLS_ON_A_SIDE = 8;

/** Yuka has no bounds and no least speed, and is not charged for them. A step ends by writing matrices. */
export function createFlock({ count, half, spheres, tuning, weights, start }) {
    const manager = new yuka.EntityManager(), side = CELLS_ON_A_SIDE;
    manager.spatialIndex = new yuka.CellSpacePartitioning(half * 2, half * 2, half * 2, side, side, side);
    const obstacles = spheres.map(({ center, radius }) => {
        const obstacle = Object.assign(new yuka.GameEntity(), { boundingRadius: radius });
        obstacle.position.fromArray(center);
        return obstacle;
    });
    const behaviours = [
        Object.assign(new yuka.SeparationBehavior(), { weight: weights.separationWeight ?? 1 }),
        new yuka.AlignmentBehavior(),
        Object.assign(new yuka.CohesionBehavior(), { weight: weights.cohesionWeight ?? 1 }),
        new yuka.ObstacleAvoidanceBehavior(obstacles)
    ];
    const vehicles = Array.from({ length: count }, (_, i) => {
        const vehicle = makeVehicle(behaviours, tuning);
        vehicle.position.fromArray(start.positions, i * 3);
        vehicle.velocity.fromArray(start.velocities, i * 3);
        manager.add(vehicle);
        return vehicle;
    });
    const matrices = new Float32Array(count * 16);
    return {
        settings: { cellsOnASide: side, ...tuning, ...weights },
        step() {
            manager.update(DT);
            vehicles.forEach((vehicle, i) => matrices.set(vehicle.worldMatrix.elements, i * 16));
        },
        read: () => ({ positions: vehicles.flatMap(({ position }) => position.toArray([])) })
    };
}

/** What is not tuned has the plugin's default. */
function makeVehicle(behaviours, { perceptionRadius = 1.5, maxSpeed = 5 }) {
    const vehicle = new yuka.Vehicle();
    Object.assign(vehicle, { updateNeighborhood: true, neighborhoodRadius: perceptionRadius, maxSpeed, maxForce: 15 });
    for (const behaviour of behaviours) vehicle.steering.add(behaviour);
    return vehicle;
}
