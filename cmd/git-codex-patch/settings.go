package main

import "git-codex-patch/gitfs"

// The keys in git's configuration.
const (
	atomicSetting = "codexPatch.atomic"
	stageSetting  = "codexPatch.stage"
	eolSetting    = "codexPatch.eol"
)

// labelVariable labels an application. It is the only way for apply_patch, whose arguments are Codex's.
const labelVariable = "GIT_CODEX_PATCH_LABEL"

// settings are the defaults from git's configuration, which flags override.
type settings struct {
	atomic bool
	stage  bool
	eol    string // not checked yet, since a bad value does no harm when --eol is given
}

// openWithSettings opens the repository for a command that takes a patch.
func (p *program) openWithSettings() (*gitfs.Repository, settings, error) {
	repo, err := p.open()
	if err != nil {
		return nil, settings{}, err
	}
	defaults, err := readSettings(repo.Config)
	return repo, defaults, err
}

func readSettings(config gitfs.Config) (settings, error) {
	atomic, valid := config.Bool(atomicSetting, false)
	if !valid {
		return settings{}, notBoolean(config, atomicSetting)
	}
	stage, valid := config.Bool(stageSetting, true)
	if !valid {
		return settings{}, notBoolean(config, stageSetting)
	}
	return settings{atomic: atomic, stage: stage, eol: config.String(eolSetting)}, nil
}

func notBoolean(config gitfs.Config, key string) error {
	return usageError(key+" is '"+config.String(key)+"', not true or false", "")
}
