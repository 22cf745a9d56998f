// Builds the API reference from the built declarations, and fails on any warning.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Application } from 'typedoc';

const OUT = 'docs/reference';
const WORK = 'dist/reference';

/** Exports, in a group of their own, the types that a game cannot import: it still uses values of those types. */
function withOtherTypes(code) {
    const exported = code.slice(code.search(/^export /m)).match(/\w+/g);
    const others = [];
    const grouped = code.replace(/(?:^\/\*\*((?:(?!\*\/)[^])*)\*\/\n)?^((?:interface|type) (\w+))/gm,
        (whole, comment = '', start, name) => {
            if (exported.includes(name)) return whole;
            others.push(name);
            return `/**${comment}\n * @group Types that cannot be imported\n */\n${start}`;
        });
    return `${grouped}export type { ${others.join(', ')} };\n`;
}

mkdirSync(WORK, { recursive: true });
writeFileSync(`${WORK}/index.d.mts`, withOtherTypes(readFileSync('dist/instanced-physics.d.mts', 'utf8')));
writeFileSync(`${WORK}/tsconfig.json`, JSON.stringify({ extends: '../../tsconfig.json', include: ['index.d.mts'] }));

const typedoc = await Application.bootstrapWithPlugins({
    entryPoints: [`${WORK}/index.d.mts`],
    tsconfig: `${WORK}/tsconfig.json`,
    name: 'playcanvas-instanced-physics',
    readme: 'none',
    excludeExternals: true,
    disableSources: true,
    sort: ['instance-first', 'alphabetical'],
    navigation: { includeGroups: true },
    groupOrder: ['Classes', 'Functions', 'Interfaces', 'Type Aliases', 'Properties', 'Accessors', 'Methods', '*']
});
const project = await typedoc.convert();
rmSync(WORK, { recursive: true });
if (project) {
    typedoc.validate(project);
    await typedoc.generateDocs(project, OUT);
}
if (typedoc.logger.hasErrors() || typedoc.logger.hasWarnings()) process.exitCode = 1;
