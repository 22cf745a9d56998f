import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';

describe('the API report', () => {
    it('is what the build has', () => {
        const tool = fileURLToPath(new URL('../../tools/api-report.mjs', import.meta.url));
        const built = execFileSync(process.execPath, [tool], { encoding: 'utf8' });
        expect(built, 'The public API has changed. If that is meant, run `npm run api`')
            .to.equal(readFileSync(new URL('../../docs/api-report.md', import.meta.url), 'utf8'));
    });
});
