// A flock's agents, to and from a save.
import { load, save, vector } from '../core/vector';
import { columnOf } from '../save/codec';
import type { SavedFlock } from '../save/format';
import type { SaveId } from '../save/ids';
import { SLOT_COUNT } from './sim/agent-ids';
import type { Agents } from './sim/agents';
import { Agent } from './sim/layout';

export type SavedAgents = Omit<SavedFlock, keyof SaveId>;

const position = vector();
const velocity = vector();

export function captureAgents(agents: Agents): SavedAgents {
    const ids = agents.ids.list(), slots = Uint32Array.from(ids, id => id % SLOT_COUNT);
    const positions = new Float32Array(ids.length * 3), velocities = new Float32Array(ids.length * 3);
    slots.forEach((slot, i) => {
        save(positions, i * 3, agents.getPosition(slot, position));
        save(velocities, i * 3, agents.getVelocity(slot, velocity));
    });
    return {
        slots: columnOf(slots),
        generations: columnOf(Uint32Array.from(ids, id => id / SLOT_COUNT)),
        positions: columnOf(positions, 3),
        velocities: columnOf(velocities, 3),
        beats: columnOf(Float32Array.from(slots, slot => agents.snapshot.rows[agents.rowOf(slot) + Agent.Beat] % 1))
    };
}

export function restoreAgents(agents: Agents, { slots, generations, positions, velocities, beats }: SavedAgents): void {
    for (const id of agents.ids.list()) agents.remove(id % SLOT_COUNT);
    agents.reserve(slots.count);
    for (let i = 0; i < slots.count; i++) {
        const slot = slots.data[i * slots.stride];
        agents.add(agents.ids.claim(slot, generations.data[i * generations.stride]));
        load(position, positions.data, i * positions.stride);
        load(velocity, velocities.data, i * velocities.stride);
        agents.reset(slot, position, velocity, beats.data[i * beats.stride], false);
    }
    agents.ids.listFreeSlots();
}
