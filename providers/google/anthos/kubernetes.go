package anthos

import (
	"cmp"
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/providers"
	"pooldeck/providers/google"
)

// LocateKube finds a cluster behind the Connect gateway. Its own endpoint counts only where the API gives its
// authority too, as on AWS: these nodes carry nothing that names their cluster.
func (s Source) LocateKube(ctx context.Context, pools []*model.Pool) (providers.KubeLocation, error) {
	pool := pools[0]
	cluster, err := s.Login.Read(ctx, s.Call(pool.Location, s.Clusters, pool.Place.Cluster))
	if err != nil {
		return providers.KubeLocation{}, err
	}
	membership := cluster.Get("fleet.membership").Str
	projectNames := []string{s.Project, pool.Parent.OwnScope}
	if slices.Contains(projectNames, google.Segment(cluster.Get("fleet.project").Str, "projects")) {
		projectNames = append(projectNames, google.Segment(membership, "projects"))
	}
	command := safetext.ShellCommand("gcloud", "container", "fleet", "memberships", "get-credentials",
		cmp.Or(google.Segment(membership, "memberships"), pool.Cluster), "--project="+s.Project)
	location := providers.KubeLocation{
		Servers:      []string{cluster.Get("endpoint").Str},
		GatewayPaths: google.GatewayPaths(membership, projectNames...),
		Route:        s.Login.GatewayRoute(s.Service, membership),
		Advice:       "run `" + command + "`, or name a context under kubernetes.contexts",
	}
	if authority := cluster.Get("clusterCaCertificate").Str; authority != "" {
		location.CA = []byte(authority)
	}
	return location, nil
}
