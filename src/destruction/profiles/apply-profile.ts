import type { AppBase } from 'playcanvas';
import { Asset } from 'playcanvas';
import { SUBSTANCES, Substance } from './profile';
import type { PropConfig } from './config';
import type { TypedProfile } from './json-profile';
import { readTypedProfile } from './json-profile';

/** Each JSON profile is read, and its faults are reported, once for all the props that share it. */
const known = new WeakMap<object, { data: unknown; profile: TypedProfile }>();

/** What the JSON profile holds right now; undefined if the prop has none, or it is still loading. */
export function profileDataOf({ profile, profileAsset }: PropConfig): unknown {
    if (profile !== 'asset') return undefined;
    return (profileAsset instanceof Asset ? profileAsset.resource : profileAsset) ?? undefined;
}

/** Overwrites what the config's preset or JSON profile decides. */
export function applyProfile(app: AppBase, config: PropConfig, report: (message: string) => void): PropConfig {
    const { profile } = config;
    if (profile === 'inspector') return config;
    if (profile !== 'asset') return Object.assign(config, new Substance(), SUBSTANCES[profile]);
    if (!config.profileAsset) report('profileAsset must be set when profile is \'asset\'. The defaults are used.');
    const { preset, fallDamage, ...fields } = typedProfileOf(app, config, report);
    Object.assign(config.fallDamage, fallDamage);
    return Object.assign(config, new Substance(), preset && SUBSTANCES[preset], fields);
}

function typedProfileOf(app: AppBase, config: PropConfig, report: (message: string) => void): TypedProfile {
    const data = profileDataOf(config), source = config.profileAsset!;
    if (data === undefined) return {};
    let entry = known.get(source);
    if (entry?.data !== data) {
        const name = source instanceof Asset ? `profileAsset '${source.name}'` : 'profileAsset';
        const onError = ({ message }: Error): void => report(`${name}: ${message}`);
        known.set(source, entry = { data, profile: {} });
        try {
            entry.profile = readTypedProfile(app, data, onError);
        } catch (error) {
            onError(error as Error);
        }
    }
    return entry!.profile;
}
