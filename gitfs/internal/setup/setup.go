// Package setup finds a repository and reads its configuration. Git has the last
// word on both, but starting it costs more than a small patch, so the files of
// an ordinary repository are read directly. Anything else is left to git.
package setup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"git-codex-patch/gitfs/internal/gitcmd"
	"git-codex-patch/patch/parallel"
)

// Location holds absolute paths with no link in them. Outside a repository only Top is set.
type Location struct {
	Top                 string
	GitDir, CommonDir   string
	IndexFile           string
	ObjectDir, HooksDir string
	SHA256              bool
}

// Find returns what git would use in dir, which is absolute.
func Find(ctx context.Context, dir string) (Location, Settings, error) {
	if location, settings, ok := readOrdinary(dir); ok {
		return location, settings, nil
	}
	return askGit(ctx, dir)
}

func askGit(ctx context.Context, dir string) (Location, Settings, error) {
	git := gitcmd.Git{Dir: dir}
	listConfig := parallel.Start(func() (string, error) {
		// GIT_CONFIG makes git config read one file alone. Every other command ignores it.
		cmd := git.Command(ctx, "config", "-z", "--list")
		cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "GIT_CONFIG=") })
		return gitcmd.Output(cmd)
	})
	location, err := askLocation(ctx, git)
	listing, configErr := listConfig()
	settings := Settings{}
	for _, item := range gitcmd.Fields(listing) {
		key, value, hasValue := strings.Cut(item, "\n")
		if !hasValue {
			value = implicitValue
		}
		settings[key] = value
	}
	return location, settings, cmp.Or(err, configErr)
}

func askLocation(ctx context.Context, git gitcmd.Git) (l Location, err error) {
	output, err := git.With("LC_ALL=C").Run(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "index", "--git-path", "objects", "--git-path", "hooks", "--show-object-format")
	if err != nil {
		return explainFailure(git.Dir, err)
	}
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if len(lines) != 7 {
		return l, errors.New("cannot locate the repository: git is older than 2.36, or the path has a line break in it")
	}
	for i, field := range []*string{&l.Top, &l.GitDir, &l.CommonDir, &l.IndexFile, &l.ObjectDir, &l.HooksDir} {
		*field = filepath.FromSlash(lines[i])
	}
	l.SHA256 = lines[6] != "sha1"
	return l, nil
}

// UserFile is the place of one of the user's own files for git, such as "attributes".
func UserFile(name string) string {
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), os.Getenv("HOME")+"/.config") + "/git/" + name
}

// ReadOptional reads a file that git takes for empty when it is missing.
func ReadOptional(name string) (content []byte, ok bool) {
	content, err := os.ReadFile(name)
	return content, err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
