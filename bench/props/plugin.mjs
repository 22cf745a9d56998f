import { DestructibleComponent, InstancedPhysicsSubsystem } from '../../dist/instanced-physics.mjs';
import { createStage } from '../support/stage.mjs';
import { MASS, PIECES, crateMaker, placesOf } from './crate.mjs';

/** Crates with the script, their fracture prepared, under the default budgets. */
export async function createRoom(count, { type = 'static', simulation } = {}) {
    const stage = await createStage(Math.sqrt(count) + 10), addCrate = crateMaker(stage.app);
    const crates = placesOf(count).map(position => addCrate(position, type));
    return makeBreakable(stage, crates, { pieces: PIECES, mass: MASS, ...(simulation && { simulation }) });
}

/** Gives each entity the script, and resolves to a room once all are prepared. */
export async function makeBreakable(stage, entities, properties) {
    const sim = InstancedPhysicsSubsystem.get(stage.app);
    let props;
    const addScripts = () => {
        props = entities.map(entity => entity.addComponent('script').create(DestructibleComponent, { properties }));
        return Promise.all(props.map(prop => prop.prepare()));
    };
    await addScripts();
    const pieces = () => props.flatMap(prop => prop.debris);
    return {
        ...stage,
        settings: { ...stage.settings, ...properties },
        blast: (origin, speed) => sim.destruction.applyRadialDamage(origin, 100, 1000, { falloff: 'none', speed }),
        addScripts,
        removeScripts: () => entities.forEach(entity => entity.removeComponent('script')),
        breakOne: () => props[0].break(),
        resetOne: () => props[0].reset(),
        readHeights: () => pieces().map(id => sim.instances.getPosition(id).y),
        describe: () => {
            const { bodies, destruction: { totals } } = sim.getStats();
            const destroyed = props.filter(prop => prop.state === 'destroyed').length;
            return { destroyed, fractured: totals.fracturesAdmitted, scattered: totals.budgetFallbacks, bodies };
        }
    };
}
