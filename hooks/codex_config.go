package hooks

import (
	"strconv"
	"time"

	"git-codex-patch/gitfs"
)

// The keys in git's configuration that the Codex hook reads.
const (
	guardSetting   = "codexPatch.guardCodex"
	stageSetting   = "codexPatch.stage"
	timeoutSetting = "codexPatch.hookTimeout"
)

// hookSettings are their values.
type hookSettings struct {
	guards bool
	end    gitfs.EndOptions
	limit  time.Duration
}

// readHookSettings tells the user of a bad value, and goes on in the way that does the least.
func readHookSettings(config gitfs.Config, answer *CodexAnswer) hookSettings {
	complain := func(key, wanted string) { answer.tellUser(key + " is '" + config.String(key) + "', not " + wanted) }
	settings := hookSettings{limit: usualLimit}

	var isValid bool
	if settings.guards, isValid = config.Bool(guardSetting, true); !isValid {
		complain(guardSetting, "true or false")
	}
	stages, isValid := config.Bool(stageSetting, true)
	if !isValid {
		complain(stageSetting, "true or false")
	}
	settings.end.NoStage = !stages || !isValid
	if settings.end.Unsure, isValid = config.Unsure(); !isValid {
		complain(gitfs.UnsureSetting, "true or false")
	}

	if text := config.String(timeoutSetting); text != "" {
		seconds, err := strconv.ParseUint(text, 10, 16)
		if err != nil || seconds == 0 {
			complain(timeoutSetting, "a number of seconds")
		} else {
			settings.limit = time.Duration(seconds) * time.Second
		}
	}
	return settings
}

// limitFor is how long the hook may take over an event.
func (s hookSettings) limitFor(event string) time.Duration {
	switch event {
	case onInterrupt:
		return interruptLimit
	case afterTool, onStop:
		return recordingFactor * s.limit
	default:
		return s.limit
	}
}
