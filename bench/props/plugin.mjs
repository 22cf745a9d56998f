import { DestructibleComponent, InstancedPhysicsSubsystem } from '../../dist/instanced-physics.mjs';
import { createStage } from '../support/stage.mjs';
import { MASS, PIECES, crateMaker, placesOf } from './crate.mjs';

/** Crates with the script, their fracture prepared, under the default budgets. */
export async function createRoom(count, type = 'static') {
    const stage = await createStage(Math.sqrt(count) + 10), { app } = stage;
    const sim = InstancedPhysicsSubsystem.get(app);
    const addCrate = crateMaker(app);
    const properties = { pieces: PIECES, mass: MASS };
    const crates = placesOf(count).map(position => addCrate(position, type));
    let props;
    const addScripts = () => {
        props = crates.map(crate => crate.addComponent('script').create(DestructibleComponent, { properties }));
        return props[0].prepare();
    };
    await addScripts();
    const pieces = () => props.flatMap(prop => prop.debris);
    return {
        ...stage,
        settings: { ...stage.settings, ...properties },
        blast: (origin, speed) => sim.destruction.applyRadialDamage(origin, 100, 1000, { falloff: 'none', speed }),
        addScripts,
        removeScripts: () => crates.forEach(crate => crate.removeComponent('script')),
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
