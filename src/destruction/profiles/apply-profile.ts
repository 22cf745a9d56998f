import type { AppBase } from 'playcanvas';
import { Asset } from 'playcanvas';
import type { PresetSource } from '../../engine/scripts/presets';
import type { PropConfig } from './config';
import type { JsonProfile } from './json-profile';
import { readJsonProfile } from './json-profile';
import type { ProfilePresetName } from './profile';
import { PROFILE_PRESETS, PresetFields } from './profile';

type Report = (message: string) => void;

/** By `profileAsset`, so that a JSON profile is read, and its mistakes are reported, once for all its users. */
const parsedProfiles = new WeakMap<object, { readonly data: unknown; readonly profile: JsonProfile }>();

/** The present contents of a config's JSON profile. Undefined if it has none, or that is still loading. */
export function profileDataOf({ profile, profileAsset }: PropConfig): unknown {
    if (profile !== 'asset') return undefined;
    return (profileAsset instanceof Asset ? profileAsset.resource : profileAsset) ?? undefined;
}

const DEFAULTS = new PresetFields();

/** A prop's presets: the built-in ones, and JSON profiles. */
export function propPresets(report: Report): PresetSource {
    return {
        choosers: ['profile', 'profileAsset'],
        defaults: DEFAULTS,
        blanks: { thickness: -1 },
        choose: script => presetFieldsOf(script.app, script as unknown as PropConfig, report)
    };
}

function presetFieldsOf(app: AppBase, config: PropConfig, report: Report): Partial<PresetFields> {
    const { profile, profileAsset } = config;
    if (profile !== 'asset') return PROFILE_PRESETS[profile as ProfilePresetName] ?? DEFAULTS;
    const json = typeof profileAsset === 'object' ? jsonProfileOf(app, config, report) : {};
    const given = Object.entries(json).filter(([key]) => key in DEFAULTS);
    return { ...json.preset && PROFILE_PRESETS[json.preset], ...Object.fromEntries(given) };
}

/** Overwrites the fields of a config that its JSON profile sets, and returns the config. */
export function applyProfile(app: AppBase, config: PropConfig, report: Report): PropConfig {
    if (config.profile !== 'asset') return config;
    if (!config.profileAsset) report('profileAsset must be set when profile is \'asset\'. The defaults are used.');
    const { fallDamage, ...fields } = jsonProfileOf(app, config, report);
    Object.assign(config.fallDamage, fallDamage);
    return Object.assign(config, fields);
}

function jsonProfileOf(app: AppBase, config: PropConfig, report: Report): JsonProfile {
    const data = profileDataOf(config);
    if (data === undefined) return {};
    const source = config.profileAsset!;
    const cached = parsedProfiles.get(source);
    if (cached?.data === data) return cached.profile;
    const name = source instanceof Asset ? `profileAsset '${source.name}'` : 'profileAsset';
    const profile = parseProfile(app, data, ({ message }) => report(`${name}: ${message}`));
    parsedProfiles.set(source, { data, profile });
    return profile;
}

/** Data that cannot be read at all gives an empty profile. */
function parseProfile(app: AppBase, data: unknown, onError: (error: Error) => void): JsonProfile {
    try {
        return readJsonProfile(app, data, onError);
    } catch (error) {
        onError(error as Error);
        return {};
    }
}
