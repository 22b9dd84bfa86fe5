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

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/parallel"
)

// Find returns what git would use in dir, which is absolute.
func Find(ctx context.Context, dir string) (git.Location, git.Config, error) {
	if location, settings, ok := readOrdinary(dir); ok {
		return location, settings, nil
	}
	return askGit(ctx, dir)
}

func askGit(ctx context.Context, dir string) (git.Location, git.Config, error) {
	client := git.Client{Dir: dir}
	listConfig := parallel.Start(func() (string, error) {
		// GIT_CONFIG makes git config read one file alone. Every other command ignores it.
		cmd := client.Command(ctx, "config", "-z", "--list")
		cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "GIT_CONFIG=") })
		return git.Output(cmd)
	})
	location, err := askLocation(ctx, client)
	listing, configErr := listConfig()
	settings := git.Config{}
	for _, item := range git.Fields(listing) {
		key, value, hasValue := strings.Cut(item, "\n")
		if !hasValue {
			value = git.ImplicitValue
		}
		settings[key] = value
	}
	return location, settings, cmp.Or(err, configErr)
}

func askLocation(ctx context.Context, client git.Client) (l git.Location, err error) {
	output, err := client.With("LC_ALL=C").Run(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "index", "--git-path", "objects", "--git-path", "hooks", "--show-object-format")
	if err != nil {
		return explainFailure(client.Dir, err)
	}
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if len(lines) != 7 {
		return l, errors.New("cannot locate the repository: git is older than 2.36, or the path has a line break in it")
	}
	for i, field := range []*string{&l.Top, &l.GitDir, &l.CommonDir, &l.IndexFile, &l.ObjectDir, &l.HooksDir} {
		*field = filepath.FromSlash(lines[i])
	}
	if lines[6] != "sha1" {
		l.Format = git.SHA256
	}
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
