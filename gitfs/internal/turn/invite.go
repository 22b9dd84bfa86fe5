package turn

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A hook may call this tool, which must then not wait for the run that is waiting for the hook.
// So that run writes a random token to a file and puts it in the hook's environment.

// tokensVariable holds the tokens of all the runs that are waiting for the present process.
const tokensVariable = "GIT_CODEX_PATCH_HOOK"

// tokenFile exists only while the seat's holder is waiting for a hook.
func (s seat) tokenFile() string { return filepath.Join(s.scratchDir(), "hook") }

// Invite returns a variable, as NAME=VALUE, with which another process gets a turn inside this one, until withdraw is called.
func (t *Turn) Invite() (variable string, withdraw func(), err error) {
	if _, err := t.Scratch.Root(); err != nil {
		return "", nil, err
	}
	token := fmt.Sprintf("%016x", rand.Uint64())
	if err := os.WriteFile(t.seat.tokenFile(), []byte(token), 0o600); err != nil {
		return "", nil, err
	}
	variable = tokensVariable + "=" + os.Getenv(tokensVariable) + token + ","
	return variable, func() { _ = os.Remove(t.seat.tokenFile()) }, nil
}

// hasInvitedUs reports whether the seat's holder is waiting for the hook that started this process.
func (s seat) hasInvitedUs() bool {
	tokens := os.Getenv(tokensVariable)
	if tokens == "" {
		return false
	}
	token, _ := os.ReadFile(s.tokenFile())
	return len(token) > 0 && strings.Contains(tokens, string(token))
}
