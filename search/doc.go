// Package search indexes items of any type, under any distance.
//
// Every job asks one question: which items lie within a distance of this one?
// A [Measure] says what distance means, a [Method] arranges the items so that
// few need measuring, and an [Index] answers with what brute force would: the
// same items, in the same order.
//
//	index, err := search.Build(ctx, points, search.Scan(search.Func(distance)), search.Options{})
//	nearest, err := index.Search(nil, query, search.Nearest(5))
//
// # Searching
//
// These are all that most programs need.
//
//   - A measure is one from package metrics, or your own function through [Func].
//   - A method is [Scan], a metric tree through [Using], or one from package sieve.
//     Package indexes picks one for you.
//   - [Build] makes an [Index], which searches, joins, and takes additions and removals.
//   - [Within], [Nearest] and [AtLeast] make the [Limits] of a search, which finds
//     each [Neighbor].
//   - [Matrix] and [ScoreMatrix] give every distance.
//   - [Save], [OpenFile] and [Open] keep an index in a file.
//
// # Extending
//
// The rest is for those who add a measure or an index. Package searchtest checks
// their work.
//
//   - A measure that can prepare a query or stop early is a [Query], through
//     [Pairwise]. One with a layout of its own is a [Measure], a [Store] and a
//     [Probe], and may be [Bounded], an [Arranger], a [BulkProbe], a [ByteProbe] or
//     [PartlyLaned].
//   - An index that knows only distances is a [Structure]. It builds a [Tree] from
//     a [Space], and walks it with a [Ruler]. A [Loader] also serves a [Mutable].
//   - An index that knows its measure's insides is a [Method], an [Engine] and a
//     [Walker], which offers what it finds to a [Collector]. It may be a [Checker],
//     an [Expecter], a [Planner] or a [Keeper].
//   - Whatever is saved is [Flat]: it lists its [Sections], and a [Guard] checks
//     them as they are first read.
package search
