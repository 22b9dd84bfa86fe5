package hooks

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"git-codex-patch/gitfs"
)

const codexCommand = "git codex-patch hook codex"

// codexEvents are those that the hook is installed for, each with the pattern of the tools that it wants to hear of.
var codexEvents = [...]struct{ name, matcher string }{
	{onPrompt, ""},
	{beforeTool, patchTool + "|" + shellTool},
	{afterTool, patchTool + "|" + shellTool},
	{onStop, ""},
	{onInterrupt, ""},
}

// InstallCodex adds the Codex hook to the project's .codex/hooks.json, or brings an older entry up to date, and keeps
// all else in the file. For a linked worktree that is the main checkout's. Codex runs it only once the user has trusted it.
func InstallCodex(repo *gitfs.Repository) (Installation, error) {
	installation, err := editProjectHooks(repo, addOurHook)
	if err != nil || hasCodexFolder(repo) {
		return installation, err
	}
	installation.Changed = true
	return installation, os.Mkdir(codexFolderIn(repo.Root()), folderMode)
}

// UninstallCodex removes only the entries that run the Codex hook.
func UninstallCodex(repo *gitfs.Repository) (Installation, error) {
	return editProjectHooks(repo, removeOurHook)
}

// InstallCodexForUser is [InstallCodex] for the user's own hooks.json, which Codex reads in every project.
func InstallCodexForUser() (Installation, error) { return editUserHooks(addOurHook) }

// UninstallCodexForUser takes back [InstallCodexForUser].
func UninstallCodexForUser() (Installation, error) { return editUserHooks(removeOurHook) }

func codexFolderIn(dir string) string { return filepath.Join(dir, ".codex") }

// hasCodexFolder matters in a linked worktree: Codex turns to the main checkout's hooks only if it finds that folder, even empty.
func hasCodexFolder(repo *gitfs.Repository) bool {
	_, err := os.Stat(codexFolderIn(repo.Root()))
	return err == nil
}

func projectHooksPath(repo *gitfs.Repository) string {
	return filepath.Join(codexFolderIn(repo.MainRoot()), codexHooksName)
}

func userHooksPath() (string, error) {
	if dir := os.Getenv("CODEX_HOME"); dir != "" {
		return filepath.Abs(filepath.Join(dir, codexHooksName))
	}
	home, err := os.UserHomeDir()
	return filepath.Join(codexFolderIn(home), codexHooksName), err
}

// groupEdit changes the groups of hooks that Codex runs for one event, whose tools are to match matcher.
type groupEdit func(groups []object, matcher string) (edited []object, changed bool)

func editProjectHooks(repo *gitfs.Repository, edit groupEdit) (Installation, error) {
	// The hook records and stages, so like the guard it is refused outside a repository.
	if _, err := currentHooksDir(repo); err != nil {
		return Installation{}, err
	}
	installation, err := editCodexHooks(projectHooksPath(repo), edit)
	if installation.Changed {
		_ = os.Remove(filepath.Dir(installation.Path)) // only if uninstalling has left it empty
	}
	return installation, err
}

func editUserHooks(edit groupEdit) (Installation, error) {
	path, err := userHooksPath()
	if err != nil {
		return Installation{}, err
	}
	return editCodexHooks(path, edit)
}

// editCodexHooks applies edit to each event, and writes the file only if that changed something.
func editCodexHooks(path string, edit groupEdit) (Installation, error) {
	installation := Installation{Path: path}
	settings, err := readCodexSettings(path)
	if err != nil {
		return installation, err
	}
	installation.Changed = settings.edit(edit)
	if !installation.Changed {
		return installation, nil
	}
	return installation, settings.write(path)
}

// addOurHook leaves a right entry alone, since Codex would ask the user to trust a changed one again.
func addOurHook(groups []object, matcher string) (edited []object, changed bool) {
	ours := object{"type": encode("command"), "command": encode(codexCommand)}
	for i, group := range groups {
		hooks := hooksOf(group)
		position := slices.IndexFunc(hooks, isOurHook)
		switch {
		case position < 0:
		case matcher == "" || bytes.Equal(group["matcher"], encode(matcher)):
			return groups, false
		case len(hooks) == 1:
			groups[i]["matcher"] = encode(matcher)
			return groups, true
		default:
			ours = hooks[position] // it moves to a group of its own, with whatever the user has set on it
		}
	}
	edited, _ = removeOurHook(groups, matcher)
	group := object{hooksKey: encode([]object{ours})}
	if matcher != "" {
		group["matcher"] = encode(matcher)
	}
	return append(edited, group), true
}

// removeOurHook also drops a group that held nothing else.
func removeOurHook(groups []object, _ string) (edited []object, changed bool) {
	for _, group := range groups {
		hooks := hooksOf(group)
		if !slices.ContainsFunc(hooks, isOurHook) {
			edited = append(edited, group)
			continue
		}
		changed = true
		others := slices.DeleteFunc(hooks, isOurHook)
		if len(others) > 0 {
			group[hooksKey] = encode(others)
			edited = append(edited, group)
		}
	}
	return edited, changed
}

func hooksOf(group object) []object {
	var hooks []object
	_ = decodeInto(group[hooksKey], &hooks) // what has another shape is not ours
	return hooks
}

func isOurHook(hook object) bool { return bytes.Equal(hook["command"], encode(codexCommand)) }
