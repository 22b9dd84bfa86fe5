package gitfs

import (
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
)

// describe puts st's transitions, and the index before them, in rec.
func (st *staging) describe(rec *record.Record) error {
	head, err := st.readHead()
	rec.Head = head.commit
	rec.SetFiles(st.transitions)
	for _, file := range rec.Files {
		file.Index = st.base[string(file.Path)]
	}
	return err
}

func recordFolders(plan *patch.Plan) (list []record.Folder) {
	for _, name := range slices.Sorted(maps.Keys(plan.Footprint.Folders)) {
		list = append(list, record.Folder{
			Path: record.Path(name), Permissions: record.PermissionsOf(plan.Footprint.Folders[name].Mode), Access: plan.Footprint.Folders[name].Access,
		})
	}
	return list
}

func foldersOf(rec *record.Record) map[string]fsfile.Folder {
	folders := map[string]fsfile.Folder{}
	for _, folder := range rec.Folders {
		folders[string(folder.Path)] = fsfile.Folder{Mode: folder.Permissions.Mode(), Access: folder.Access}
	}
	return folders
}

// addedPaths lists the files of rec that were not there before it.
func addedPaths(rec *record.Record) (paths []string) {
	for _, file := range rec.Files {
		if file.Before == nil {
			paths = append(paths, string(file.Path))
		}
	}
	return paths
}

// loadRecord returns rec's transitions, and what is at their paths now.
func (s *session) loadRecord(rec *record.Record, purpose string) (recorded []patch.Transition, present []*patch.File, err error) {
	if present, err = s.readFiles(rec.Paths()); err != nil {
		return nil, nil, failure.Wrap(patch.CodeIO, "read the files", err)
	}
	recorded, err = rec.Transitions(present)
	return recorded, present, failure.Wrap(failure.Record, purpose, err)
}

func (s *session) addRecord(rec *record.Record) error {
	s.addedRecord = true
	return failure.Wrap(failure.Record, "write the undo record, so nothing was changed", s.journal.Add(rec))
}

// recordAhead adds the record of transitions that are about to be written.
func (st *staging) recordAhead(rec *record.Record, outcomes []outcome) error {
	if err := st.addRecord(rec); err != nil {
		return err
	}
	err := st.flushIfOnlyCopy(rec, outcomes)
	if err != nil {
		rec.Discard()
	}
	return err
}

func (a *application) startRecord() error {
	existing := recordFolders(a.plan)
	if a.earlier != nil {
		// What the stopped run made is not what was there before it.
		made, recorded := folders.Holding(addedPaths(a.earlier)), foldersOf(a.earlier)
		existing = slices.DeleteFunc(existing, func(folder record.Folder) bool {
			_, known := recorded[string(folder.Path)]
			return known || made[string(folder.Path)]
		})
		existing = append(existing, a.earlier.Folders...)
	}
	a.record = &record.Record{TempPrefix: a.plan.Footprint.TempPrefix, Folders: existing}
	if err := a.staging.describe(a.record); err != nil {
		return err
	}
	if a.earlier != nil {
		a.record.Resumes = a.earlier.ID
		if err := a.staging.inheritStaging(a.record, a.earlier); err != nil {
			return err
		}
	}
	a.noteProgress(a.plan.Pending)
	return a.staging.recordAhead(a.record, a.outcomes)
}

// noteProgress records how much of the patch is applied.
func (a *application) noteProgress(pending []int) {
	a.record.Hunks = len(a.patch.Hunks)
	if len(pending) > 0 {
		a.record.Hunks = pending[0] - 1
	}
	a.record.Digest = digest(a.opts.Dir, a.patch.Hunks[:a.record.Hunks])
}

// finishRecord makes the record say what really happened.
func (a *application) finishRecord() error {
	delta := &a.result.Delta
	if len(delta.Pending) > 0 && delta.Exact && !delta.Receipt.Wrote {
		a.record.Discard()
		return nil
	}
	a.result.ID = a.record.ID
	var err error
	if len(delta.Pending) == 0 {
		err = a.record.Close()
	} else {
		err = a.recordStop(delta)
	}
	if err == nil && a.earlier != nil {
		a.earlier.Discard()
	}
	return failure.Wrap(failure.Record, "finish the undo record", err)
}

func (a *application) recordStop(delta *patch.Delta) error {
	if !delta.Exact {
		return nil // it stays as after a crash, when any planned file may have changed
	}
	var remaining []string
	for _, hunk := range delta.Pending {
		remaining = append(remaining, a.plan.Footprint.Paths[hunk-1]...)
	}
	slices.Sort(remaining)
	remaining = slices.Compact(remaining)
	ids, err := a.fingerprints(remaining)
	if err != nil {
		return err
	}
	for i, name := range remaining {
		a.record.Remaining = append(a.record.Remaining, record.Remaining{Path: record.Path(name), ID: ids[i]})
	}
	a.record.SetFiles(a.withEarlier(delta.Transitions))
	a.noteProgress(delta.Pending)
	a.record.Stopped = true
	return a.record.Save()
}

// fingerprints identifies the present content of each path; it is empty where there is no readable file.
func (s *session) fingerprints(paths []string) (ids []string, err error) {
	files, _ := s.readFiles(paths)
	ids = make([]string, len(paths))
	for i, file := range files {
		if file != nil && err == nil {
			ids[i], err = s.location.Format.BlobID(file)
		}
	}
	return ids, err
}
