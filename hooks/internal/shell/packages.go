package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// packageManager is what one writes of a project's own files.
type packageManager struct {
	manifest string
	locks    string // the names that its lock file can have, with a space between them
	// editing are the commands that change the manifest. locking are those that change the lock file alone.
	editing, locking string
}

func packageManagerCalled(name string) (manager packageManager, found bool) {
	switch name {
	case "npm", "pnpm", "yarn", "bun":
		return packageManager{
			manifest: "package.json",
			locks:    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb",
			editing:  "add i init install pkg remove rm un uninstall up update upgrade version",
			locking:  "audit dedupe prune",
		}, true
	case "go":
		return packageManager{manifest: "go.mod", locks: "go.sum go.work.sum", editing: "get mod"}, true
	case "cargo":
		const locking = "bench build check clippy doc fetch generate-lockfile run test update"
		return packageManager{manifest: "Cargo.toml", locks: "Cargo.lock", editing: "add remove rm upgrade", locking: locking}, true
	case "uv", "poetry", "pdm":
		const locks = "uv.lock poetry.lock pdm.lock"
		return packageManager{manifest: "pyproject.toml", locks: locks, editing: "add init remove version", locking: "install lock sync update"}, true
	case "pipenv":
		return packageManager{manifest: "Pipfile", locks: "Pipfile.lock", editing: "install uninstall", locking: "lock update"}, true
	case "bundle":
		return packageManager{manifest: "Gemfile", locks: "Gemfile.lock", editing: "add remove", locking: "install lock update"}, true
	case "composer":
		return packageManager{manifest: "composer.json", locks: "composer.lock", editing: "remove require", locking: "install update"}, true
	}
	return packageManager{}, false
}

// runPackageManager notes the nearest manifest, and the lock files from there up, since a workspace keeps one for all its packages.
func (s *scope) runPackageManager(name string, args arguments) {
	manager, found := packageManagerCalled(name)
	if !found {
		return
	}
	folderFlags := []string{"-C", "--prefix", "--dir", "--cwd", "--directory"}
	command := args.operands(append(folderFlags, "--filter", "--workspace")...).first()
	if command == "" {
		command = "install" // as yarn and bundle take it
	}
	edits := slices.Contains(strings.Fields(manager.editing), command)
	if !edits && !slices.Contains(strings.Fields(manager.locking), command) {
		return
	}

	folders := foldersUpToTop(s.in(args.valuesOf(folderFlags...)...).dir)
	for _, folder := range folders {
		for lock := range strings.FieldsSeq(manager.locks) {
			s.writes(filepath.Join(folder, lock))
		}
	}
	if edits && len(folders) > 0 {
		// With none yet, the command makes one where it runs.
		nearest := max(0, slices.IndexFunc(folders, func(folder string) bool { return exists(filepath.Join(folder, manager.manifest)) }))
		s.writes(filepath.Join(folders[nearest], manager.manifest))
	}
}

// foldersUpToTop returns dir and the folders above it, as far as the top of its worktree. For no dir it returns none.
func foldersUpToTop(dir string) (folders []string) {
	for dir != "" {
		folders = append(folders, dir)
		if exists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return folders
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
