package gitfs

import "git-codex-patch/gitfs/internal/git"

// Config is git's configuration as git itself resolves it: with includes, -c and the environment.
type Config struct {
	settings git.Config
}

// String returns the last value of key, or "". Only a subsection's case matters.
func (c Config) String(key string) string { return c.settings.String(key) }

// Bool reads key as git does. It returns fallback if the key is unset, and with
// valid false if the value is no boolean.
func (c Config) Bool(key string, fallback bool) (value, valid bool) {
	return c.settings.Bool(key, fallback)
}
