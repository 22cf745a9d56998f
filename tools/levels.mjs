/**
 * The levels inside a folder, lowest first. A level may import only those before it, and folders that share a level
 * may not import each other. docs/architecture.md says what each holds.
 */
export const LEVELS = {
    'src': [
        ['core', 'threads'], ['geometry', 'save'], ['instances'], ['render', 'engine'],
        ['destruction', 'flock', 'backends'], ['app']
    ],
    'src/instances': [['data'], ['state'], ['actions'], ['passes']],
    'src/backends': [['collider-source.ts'], ['ammo', 'solver']],
    'src/destruction': [
        ['fracture'], ['profiles', 'view'], ['assets'], ['structures'], ['breakables'], ['hosts'],
        ['senders', 'saving']
    ],
    'src/flock': [['sim'], ['animation'], ['runners', 'view']]
};
