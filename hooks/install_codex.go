package hooks

import (
	"bytes"
	"slices"

	"git-codex-patch/gitfs"
)

const codexCommand = "git codex-patch hook codex"

// InstallCodex adds the Codex hook to .codex/hooks.json and keeps all else in it.
func InstallCodex(repo *gitfs.Repository) (Installation, error) {
	return editCodexHooks(repo, addOurHook)
}

// UninstallCodex removes only the entries that run the Codex hook.
func UninstallCodex(repo *gitfs.Repository) (Installation, error) {
	return editCodexHooks(repo, removeOurHook)
}

// groupEdit changes the groups of hooks that Codex runs for one event.
type groupEdit func(groups []object) (edited []object, changed bool)

// editCodexHooks applies edit to both events, and writes the file only if that changed something.
func editCodexHooks(repo *gitfs.Repository, edit groupEdit) (Installation, error) {
	// The hook stages, so like the guard it is refused outside a repository.
	if _, err := currentHooksDir(repo); err != nil {
		return Installation{}, err
	}
	installation := Installation{Path: codexSettingsPath(repo.Root())}
	settings, err := readCodexSettings(installation.Path)
	if err != nil {
		return installation, err
	}
	for _, event := range codexEvents {
		groups, changed := edit(settings.groups[event])
		if changed {
			settings.setGroups(event, groups)
			installation.Changed = true
		}
	}
	if !installation.Changed {
		return installation, nil
	}
	return installation, settings.write(installation.Path)
}

func addOurHook(groups []object) (edited []object, changed bool) {
	for _, group := range groups {
		if slices.ContainsFunc(hooksOf(group), isOurHook) {
			return groups, false
		}
	}
	hook := object{"type": encode("command"), "command": encode(codexCommand)}
	group := object{"matcher": encode(patchTool), hooksKey: encode([]object{hook})}
	return append(groups, group), true
}

// removeOurHook also drops a group that held nothing else.
func removeOurHook(groups []object) (edited []object, changed bool) {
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
