package gitfs

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
)

// errHookInterrupted counts as the end of the context, which the same signal may not have reached yet.
var errHookInterrupted = fmt.Errorf("a hook was cut short: %w", context.Canceled)

// hasHook saves starting git for a hook that is not there.
func (s *session) hasHook(name string) bool {
	_, err := os.Stat(filepath.Join(s.location.HooksDir, name))
	if err != nil && runtime.GOOS == "windows" {
		_, err = os.Stat(filepath.Join(s.location.HooksDir, name+".exe"))
	}
	return err == nil || len(s.Config.settings.Hooks()) > 0
}

// gitForHooks returns a git whose hooks may call this tool without waiting for this session's lock.
func (s *session) gitForHooks() (client git.Client, done func(), err error) {
	token := fmt.Sprintf("%016x", rand.Uint64())
	if _, err = s.scratchRoot(); err == nil {
		err = os.WriteFile(s.hookTokenFile(), []byte(token), 0o600)
	}
	return s.hookGit.With(hookVariable + "=" + os.Getenv(hookVariable) + token + ","), func() { _ = os.Remove(s.hookTokenFile()) }, err
}

// runHook runs one of the repository's hooks, if it exists.
func (s *session) runHook(env []string, name string, args ...string) error {
	if !s.hasHook(name) {
		return nil
	}
	client, done, err := s.gitForHooks()
	if err != nil {
		return err
	}
	defer done()
	s.progress("") // the terminal is the hook's
	interrupted, err := client.With(env...).RunHook(s.ctx, s.hookOutput, slices.Concat(s.hookFlags, []string{"hook", "run", "--ignore-missing", name, "--"}, args)...)
	switch {
	case interrupted:
		return errHookInterrupted
	case err != nil:
		return failure.New(failure.HookRejected, "", fmt.Sprintf("the %s hook rejected the commit (%v)", name, err), "")
	}
	return nil
}
