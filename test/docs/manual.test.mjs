import { existsSync } from 'node:fs';
import { expect } from 'chai';
import * as bundle from '../../dist/instanced-physics.mjs';
import { defaultOf, readAttributes } from '../../tools/attributes.mjs';
import { PAGES, ROOT, read, sectionOf, tablesIn } from './pages.mjs';

const PAGE_OF = {
    instancedPhysicsActor: 'docs/actor.md',
    destructibleComponent: 'docs/destruction.md',
    flockManager: 'docs/flock.md',
    instancedPhysicsOverlay: 'docs/overlay.md',
    instancedPhysicsSettings: 'docs/budgets.md'
};

const codeIn = cell => [...cell.matchAll(/`(.*?)`/g)].map(([, code]) => code);

/** A row has several names, and a default for each or one for all. A header such as `grid.` prefixes them. */
function defaultsIn(text) {
    const tables = tablesIn(text).filter(({ header }) => header[1].startsWith('Default') && header[0] !== 'Option');
    return tables.flatMap(({ header, rows }) => rows.flatMap(([names, defaults]) => {
        const values = defaults.replace(/`|,(?=\d)/g, '').match(/\(.*?\)|[^, ][^,]*/g);
        const [prefix = ''] = codeIn(header[0]);
        return codeIn(names).map((name, i) => `${prefix}${name} = ${values[values.length > 1 ? i : 0]}`);
    }));
}

describe('the manual', () => {
    let attributes;
    before(async () => (attributes = await readAttributes()));

    for (const { scriptName } of Object.values(bundle).filter(each => each.scriptName)) {
        it(`has each attribute of ${scriptName} once, with its default and its values`, () => {
            const page = PAGE_OF[scriptName], text = page ? read(page) : sectionOf('docs/hit-senders.md', scriptName);
            const own = attributes[scriptName].filter(defaultOf);
            expect(defaultsIn(text).sort()).to.deep.equal(own.map(each => `${each.name} = ${defaultOf(each)}`).sort());
            expect(own.flatMap(({ values = [] }) => values).filter(value => !text.includes(`\`'${value}'\``)))
                .to.deep.equal([]);
        });
    }

    it('quotes only messages that the bundle has', () => {
        const source = read('dist/instanced-physics.mjs').replace(/['`] \+\s+['`]|\\/g, '');
        const [{ rows }] = tablesIn(sectionOf('docs/troubleshooting.md', 'Messages'));
        const phrases = rows.flatMap(([messages]) => codeIn(messages).join('…').split('…')).map(each => each.trim());
        expect(phrases.filter(phrase => !source.includes(phrase))).to.deep.equal([]);
    });

    it('links only to files and headings that are there', () => {
        const anchorsOf = url => read(url).match(/^#+ .*/gm)
            .map(heading => `#${heading.replace(/^#+ /, '').toLowerCase().replace(/[^\w -]/g, '').replace(/ /g, '-')}`);
        const links = PAGES.flatMap(page => [...read(page).matchAll(/\]\((?!https:)(.*?)\)/g)]
            .map(([, link]) => new URL(link, new URL(page, ROOT))));
        expect(links.filter(url => !existsSync(url) || (url.hash && !anchorsOf(url).includes(url.hash))).map(String))
            .to.deep.equal([]);
    });

    it('has every page in the README\'s table', () => {
        const table = sectionOf('README.md', 'Manual');
        expect(PAGES.filter(page => !table.includes(`(${page})`))).to.deep.equal(['README.md']);
    });
});
