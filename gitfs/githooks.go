package gitfs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"git-codex-patch/gitfs/internal/gitcmd"
)

// hasHook saves starting git for a hook that is not there.
func (s *session) hasHook(name string) bool {
	_, err := os.Stat(filepath.Join(s.location.HooksDir, name))
	if err != nil && runtime.GOOS == "windows" {
		_, err = os.Stat(filepath.Join(s.location.HooksDir, name+".exe"))
	}
	return err == nil || s.Config.hasHook()
}

// gitForHooks returns a git whose hooks may call this tool without waiting for this session's lock.
func (s *session) gitForHooks() (git gitcmd.Git, done func(), err error) {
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
	git, done, err := s.gitForHooks()
	if err != nil {
		return err
	}
	defer done()
	s.progress("") // the terminal is the hook's
	cmd := git.With(env...).Command(s.ctx, slices.Concat(s.hookFlags, []string{"hook", "run", "--ignore-missing", name, "--"}, args)...)
	cmd.Stdout, cmd.Stderr = s.hookOutput, s.hookOutput
	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	default:
		return refusal(CodeHookRejected, "", fmt.Sprintf("the %s hook rejected the commit (%v)", name, err), "")
	}
}
