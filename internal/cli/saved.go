package cli

import (
	"fmt"
	"slices"

	"pooldeck/internal/textfile"
	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/ack"
	"pooldeck/providers/saved"
	"pooldeck/ui"
)

// maxSaved bounds a file given to --from or --since.
const maxSaved = 256 << 20

func (a *app) openSaved(w *world, names []string) error {
	var files saved.File
	for _, path := range a.flags.from {
		file, err := a.readSaved(w, path)
		if err != nil {
			return err
		}
		files.Pools = append(files.Pools, file.Pools...)
		files.Gaps = append(files.Gaps, file.Gaps...)
	}
	w.Hub = providers.NewHub(saved.Providers(w.all, files), names)
	w.Hub.Named, w.Hub.Offline = false, true
	w.mode, w.ReadOnly = ui.FileMode, "pools opened with --from are read-only"
	return nil
}

// readSaved returns the part of a file that the flags select, and says which lines it skipped.
func (a *app) readSaved(w *world, path string) (saved.File, error) {
	text, err := textfile.Read(path, a.streams.In, maxSaved)
	if err != nil {
		return saved.File{}, err
	}
	name := textfile.Name(path)
	file, err := saved.Read(text, w.all)
	if err != nil {
		return saved.File{}, fmt.Errorf("%s %w", name, err)
	}
	for _, skipped := range file.Skipped {
		a.err.Linef("pooldeck: %s: %s", name, skipped)
	}
	for i := range file.Gaps {
		file.Gaps[i].Cause = name + " " + file.Gaps[i].Cause
	}
	file.Pools = a.narrow(file.Pools)
	return file, nil
}

// narrow keeps the saved pools that the flags would have selected from the clouds.
func (a *app) narrow(pools []*model.Pool) []*model.Pool {
	return slices.DeleteFunc(pools, func(pool *model.Pool) bool {
		scopes := a.flags.projects
		if pool.Provider == ack.Name {
			scopes = a.flags.profiles
		}
		inRegion := func(region string) bool { return model.InRegion(pool.Location, region) }
		return len(a.flags.providers) > 0 && !slices.Contains(a.flags.providers, pool.Provider) ||
			len(scopes) > 0 && !slices.Contains(scopes, pool.Scope) && !slices.Contains(scopes, model.EveryScope) ||
			len(a.flags.regions) > 0 && !slices.ContainsFunc(a.flags.regions, inRegion)
	})
}
