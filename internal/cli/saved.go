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
	var pools []*model.Pool
	for _, path := range a.flags.from {
		found, err := a.readSaved(w, path)
		if err != nil {
			return err
		}
		pools = append(pools, found...)
	}
	w.Hub = providers.NewHub(saved.Providers(w.all, a.narrow(pools)), names)
	w.Hub.Named, w.Hub.Offline = false, true
	w.mode, w.ReadOnly = ui.FileMode, "pools opened with --from are read-only"
	return nil
}

func (a *app) readSaved(w *world, path string) ([]*model.Pool, error) {
	text, err := textfile.Read(path, a.streams.In, maxSaved)
	if err != nil {
		return nil, err
	}
	pools, err := saved.Open(text, w.all)
	if err != nil {
		return nil, fmt.Errorf("%s %w", textfile.Name(path), err)
	}
	return pools, nil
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
