import { ANIMAL_ROWS } from './animals.mjs';
import { DESTRUCTION_ROWS } from './destruction.mjs';
import { FLOCK_ROWS } from './flock.mjs';
import { FRACTURE_ROWS } from './fracture.mjs';
import { INSTANCE_ROWS } from './instances.mjs';

export const ROWS = { ...INSTANCE_ROWS, ...FRACTURE_ROWS, ...DESTRUCTION_ROWS, ...FLOCK_ROWS, ...ANIMAL_ROWS };
