package record

import (
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/osfile"
)

// saveOrDiscard saves the record under name, or leaves no file of it.
func (r *Record) saveOrDiscard(name string) error {
	err := r.saveAs(name)
	if err != nil {
		r.Discard()
	}
	return err
}

// saveAs moves a record that has a file already, so that its contents need not be written again.
func (r *Record) saveAs(name string) error {
	if r.name == "" {
		r.name = name
	}
	if err := home.MkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	if err := r.Save(); err != nil {
		return err
	}
	if r.name == name {
		return nil
	}
	return r.rename(name)
}

func (r *Record) rename(name string) error {
	if err := osfile.Rename(r.name, name); err != nil {
		return err
	}
	r.name = name
	return nil
}

// Close marks the whole patch as applied. From then on, later records may build on this one.
func (r *Record) Close() error {
	err := r.rename(strings.TrimSuffix(r.name, openSuffix))
	r.Open = err != nil
	if err != nil {
		return err
	}
	r.offerVersions()
	return nil
}

// Discard removes a record that describes no change.
func (r *Record) Discard() { _ = os.Remove(r.name) }
