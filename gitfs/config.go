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

// UnsureSetting is the key that answers for the user whether unsure changes are the agent's.
const UnsureSetting = "codexPatch.unsure"

// Unsure reads [UnsureSetting]. The choice is [AskAboutUnsure] if that is unset, and with valid false if it is no boolean.
func (c Config) Unsure() (choice UnsureChoice, valid bool) {
	isTrue, valid := c.Bool(UnsureSetting, false)
	isTrueOrUnset, _ := c.Bool(UnsureSetting, true)
	switch {
	case isTrue:
		return TakeUnsure, valid
	case isTrueOrUnset:
		return AskAboutUnsure, valid
	default:
		return LeaveUnsure, valid
	}
}
