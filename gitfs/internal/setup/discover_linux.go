package setup

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/unixstat"
)

// discover walks up from start as git does, and returns the top and the git directories.
func discover(start string) (git.Location, bool) {
	for dir := start; ; dir = filepath.Dir(dir) {
		dotGit, err := os.Lstat(filepath.Join(dir, ".git"))
		if err == nil {
			if !isOwn(dotGit) || !isOwnTop(dir, start) {
				return git.Location{}, false
			}
			return locateIn(dir, dotGit)
		}
		// With a HEAD in it, the folder may be a git directory itself.
		if !os.IsNotExist(err) || !isMissing(filepath.Join(dir, "HEAD")) {
			return git.Location{}, false
		}
		if dir == "/" {
			return git.Location{Top: start}, true
		}
	}
}

// isOwnTop is false where git would ask safe.directory, or would stop at a mount point on its way up from start.
func isOwnTop(top, start string) bool {
	topInfo, topErr := os.Stat(top)
	startInfo, startErr := os.Stat(start)
	if topErr != nil || startErr != nil {
		return false
	}
	topStat, _ := unixstat.Of(topInfo)
	startStat, _ := unixstat.Of(startInfo)
	return isOwn(topInfo) && topStat.Device == startStat.Device
}

// locateIn accepts a .git folder, and the .git file of a linked worktree.
func locateIn(top string, dotGit fs.FileInfo) (git.Location, bool) {
	name := filepath.Join(top, ".git")
	if dotGit.Mode().IsRegular() {
		gitDir, ok := linkedGitDir(name)
		if !ok {
			return git.Location{}, false
		}
		location := git.Location{Top: top, GitDir: gitDir, CommonDir: filepath.Join(gitDir, usualCommonDir)}
		return location, isRepository(location)
	}
	if !dotGit.IsDir() || !isMissing(name+"/commondir") {
		return git.Location{}, false
	}
	location := git.Location{Top: top, GitDir: name, CommonDir: name}
	return location, isRepository(location)
}

// usualCommonDir leads from .git/worktrees/NAME back to .git.
const usualCommonDir = "../.."

// linkedGitDir reads a .git file, and accepts it if it is as git worktree add makes it.
func linkedGitDir(dotGitFile string) (gitDir string, ok bool) {
	gitDir, ok = strings.CutPrefix(onlyLine(dotGitFile), "gitdir: ")
	if !ok {
		return "", false
	}
	info, err := os.Stat(gitDir)
	if err != nil || !isOwn(info) {
		return "", false
	}
	return gitDir, isDirect(gitDir) && onlyLine(gitDir+"/commondir") == usualCommonDir
}

// isRepository looks for what git demands of a git directory: a sound HEAD, objects and refs.
func isRepository(location git.Location) bool {
	head := onlyLine(location.GitDir + "/HEAD")
	isOnBranch := strings.HasPrefix(head, "ref: refs/")
	isDetached := git.IsObjectID(head) && len(head) == hex.EncodedLen(git.SHA1.IDSize())
	if !isOnBranch && !isDetached {
		return false
	}
	return folders.Exists(os.Lstat, location.CommonDir+"/objects") && folders.Exists(os.Lstat, location.CommonDir+"/refs")
}

// onlyLine returns the content of a file of one line, and "" for any other.
func onlyLine(name string) string {
	content, _ := os.ReadFile(name)
	line := strings.TrimSuffix(string(content), "\n")
	if strings.ContainsAny(line, "\r\n") {
		return ""
	}
	return line
}

func isOwn(info fs.FileInfo) bool {
	stat, known := unixstat.Of(info)
	return known && stat.UID == os.Geteuid()
}

// isDirect reports whether name is absolute and exists with no link on the way.
func isDirect(name string) bool {
	resolved, err := filepath.EvalSymlinks(name)
	return err == nil && resolved == name && filepath.IsAbs(name)
}

func isMissing(name string) bool {
	_, err := os.Lstat(name)
	return os.IsNotExist(err)
}
