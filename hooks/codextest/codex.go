// Package codextest runs the real Codex as a whole agent, against a scripted model on loopback.
// It is for the project's tests, and is not part of the public API.
package codextest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Executable returns the Codex that LIVE_CODEX names, or "". It ends the test unless the process has a network of its own.
func Executable(t testing.TB) string {
	t.Helper()
	name := os.Getenv("LIVE_CODEX")
	if name == "" {
		return ""
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
			t.Fatalf("Codex is run only where there is no network but loopback, and %s is up; use make live", found.Name)
		}
	}
	// Under the name apply_patch, as a link may have it, the program is no agent.
	executable, err := filepath.EvalSymlinks(name)
	if err != nil {
		t.Fatal(err)
	}
	return executable
}

// Scratch returns an empty folder outside /tmp, as the projects of users are.
func Scratch(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("/var/tmp", "codextest-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Codex is the agent in one folder. Its sandbox is on, and its hooks run without having been trusted.
type Codex struct {
	// Executable is the program.
	Executable string
	// Dir is where it is started.
	Dir string
	// Home is its scratch home, which keeps the conversations.
	Home string
	// Env is all of its environment but HOME.
	Env []string
}

// Turn is one prompt, and what the model does about it.
type Turn struct {
	// Prompt is what the user types.
	Prompt string
	// Resume goes on with the conversation of this id, if it is set.
	Resume string
	// ReadOnly makes the sandbox let nothing be written.
	ReadOnly bool
	// Steps are taken one after another.
	Steps []Step
}

// Transcript is what came of a turn.
type Transcript struct {
	// Session is the id of the conversation.
	Session string
	// Outputs are what the model got back from each call.
	Outputs []string
	// Context is all else that it was told in the conversation.
	Context []string
}

// networkFeatures are those of Codex that would reach out by themselves.
const networkFeatures = `api_key_model_discovery apps daemon_auto_start enable_request_compression plugin_sharing plugins remote_plugin
	skill_search system_proxy_fallback tool_suggest unbounded_connection_retries workspace_dependencies`

// configure points every address at the model's.
func (c Codex) configure(turn Turn, address string) error {
	model, sandbox := "gpt-5.5", "workspace-write"
	if turn.ReadOnly {
		sandbox = "read-only"
	}
	for _, step := range turn.Steps {
		if step.Code != "" {
			model = "gpt-6-astra" // which has code mode
		}
	}
	url := strconv.Quote(address + "/v1")
	lines := []string{
		"model = " + strconv.Quote(model),
		"sandbox_mode = " + strconv.Quote(sandbox),
		// An interrupted sandbox leaves an empty .git in each folder that it may write to, and other tests would trip over one in /tmp.
		"sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }",
		`model_provider = "scripted"`,
		`model_providers.scripted = { name = "scripted", wire_api = "responses", base_url = ` + url + " }",
		"openai_base_url = " + url,
		"chatgpt_base_url = " + url,
		"projects." + strconv.Quote(c.Dir) + `.trust_level = "trusted"`,
		`web_search = "disabled"`,
		"check_for_update_on_startup = false",
		"analytics.enabled = false",
		"feedback.enabled = false",
		`otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }`,
	}
	for feature := range strings.FieldsSeq(networkFeatures) {
		lines = append(lines, "features."+feature+" = false")
	}
	dir := filepath.Join(c.Home, ".codex")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "config.toml"), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

func (c Codex) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Executable, args...)
	cmd.Dir = c.Dir
	cmd.Env = append([]string{"HOME=" + c.Home}, c.Env...)
	return cmd
}

const longestTurn = 10 * time.Minute

// Run takes one turn with codex exec, which asks for no approval.
func (c Codex) Run(turn Turn) (Transcript, error) {
	ctx, cancel := context.WithTimeout(context.Background(), longestTurn)
	defer cancel()
	args := []string{"exec", "--dangerously-bypass-hook-trust"}
	if turn.Resume != "" {
		args = append(args, "resume", turn.Resume)
	}
	cmd := c.command(ctx, append(args, turn.Prompt)...)
	model := startModel(turn.Steps, func() { _ = cmd.Process.Signal(os.Interrupt) })
	defer model.stop()
	if err := c.configure(turn, model.server.URL); err != nil {
		return Transcript{}, err
	}

	log, err := cmd.CombinedOutput()
	transcript, modelErr := model.transcript()
	if modelErr != nil || err != nil && !model.hasInterrupted.Load() {
		return transcript, fmt.Errorf("codex: %w; the model: %w\n%s", err, modelErr, log)
	}
	_, afterLabel, _ := strings.Cut(string(log), "session id: ")
	transcript.Session, _, _ = strings.Cut(afterLabel, "\n")
	return transcript, nil
}
