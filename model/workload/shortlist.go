package workload

import "slices"

// shortlist is the few nodes of a class that still have room for one size of pod.
// It spares a nearly full cluster a look at every node for every pod.
type shortlist struct {
	hosts []*host
	// freedSeen is how many of the trial's freed nodes it has taken in.
	freedSeen int
}

type shortlistKey struct {
	class    *class
	standard Resources
	rare     string
}

func shortlistKeyOf(s *shape) shortlistKey {
	return shortlistKey{s.class, s.spec.standard, s.spec.rare}
}

func (s *shape) hasRoomOn(h *host) bool {
	return h.present && lacking(&s.spec.requests, &h.room, &h.used) == ""
}

// candidates include every node that has room for a pod.
func (t *trial) candidates(s *shape) []*host {
	list := t.shortlists[shortlistKeyOf(s)]
	if list == nil {
		return s.hosts
	}
	for _, h := range t.freed[list.freedSeen:] {
		if s.hasRoomOn(h) && s.suits(h) && !slices.Contains(list.hosts, h) {
			list.hosts = append(list.hosts, h)
		}
	}
	list.freedSeen = len(t.freed)
	list.hosts = slices.DeleteFunc(list.hosts, func(h *host) bool { return !s.hasRoomOn(h) })
	return list.hosts
}

// makeShortlist is for after a long search. It gives up where many nodes have room.
func (t *trial) makeShortlist(s *shape) {
	const longest = 128
	key := shortlistKeyOf(s)
	if t.shortlists[key] != nil {
		return
	}
	list := &shortlist{freedSeen: len(t.freed)}
	for _, h := range s.hosts {
		if s.hasRoomOn(h) {
			list.hosts = append(list.hosts, h)
		}
		if len(list.hosts) > longest {
			return
		}
	}
	t.shortlists[key] = list
}
