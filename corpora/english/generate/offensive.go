package main

import (
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
)

// The list cuss rates words from 0 to 2 by how surely they are profane. These
// model-labelled lists correct it both ways.
const (
	ratedButOrdinary = `barf beanbag beanbags bong booby boobies boonies booty bung chug chugs chunky
		clansman clansmen clanswoman clanswomen cockfight cocky dink dipstick dope dumb eightball faeces
		flange gables geezer hajji hajjis hobo hoes idiot jeez jig jigs jigger jiggers kumquat looser loser
		niggle niggled niggles niggling nip pansy pansies piker puke quickie reefer rigger rimming sexed
		sexing slave sooty spit spitter spunky squinty stringer stupid sucker swallower tang tinker tinkers
		triplex vomit welfare whacker whiz whop yank yanks`
	alsoOffensive = `abo bastard bitch boob chinaman chinamen clit cock coloreds coloureds darkey dick dildo dyke
		fag faggy fart gimp gippo goy goyim honkey horny injun jap jewess jism jizz kaffir kraut lezzie
		mick mongoloid negress negroes paki polack poofy pussy shag shit shite sodomite spastic spaz spick
		tit tranny turd whoring whorish`
	offensiveAnywhere = `fuck nigger nigga cunt asshole arsehole bullshit shitt shith chickenshit dipshit apeshit batshit
		bitch whore cocksuck faggot slutt wanker goddam`
	// Inflections of the words above that mean something else.
	innocentForms = `assess cocked cocking cocker cockers dicker dickers titter titters titer titers spiced spices spicing
		spicy spicer hoed hoing hoer hoers hos japed japes japing pomes muffed muffing cumer pricked pricking
		retarding retarder retarders chinked shaggy shaggier shaggiest farther farthing mickey wopped
		snigger sniggers sniggered sniggering scunthorpe cocky cockier cockiest booby boobies assed tited`
)

func (v vocabulary) markOffensive(path string) error {
	stems := strings.Fields(alsoOffensive)
	ordinary := strings.Fields(ratedButOrdinary)
	err := eachLine(path, func(line string) error {
		if text, rating, _ := strings.Cut(line, ": "); strings.HasPrefix(rating, "2") && !slices.Contains(ordinary, text) {
			stems = append(stems, strings.Trim(text, "'"))
		}
		return nil
	})
	offensive := map[string]bool{}
	for _, stem := range stems {
		offensive[stem] = true
		if v[stem] != nil || v[lexicon.Title.Apply(stem)] != nil {
			for _, form := range inflections(stem) {
				offensive[form] = true
			}
		}
	}
	anywhere, innocent := strings.Fields(offensiveAnywhere), strings.Fields(innocentForms)
	for text, w := range v {
		key := strings.ToLower(text)
		inside := slices.ContainsFunc(anywhere, func(part string) bool { return strings.Contains(key, part) })
		if (inside || offensive[key]) && !slices.Contains(innocent, key) && !slices.Contains(ordinary, key) {
			w.Flags |= lexicon.Offensive
		}
	}
	return err
}

// inflections returns more than the regular forms of stem; most are no words.
func inflections(stem string) []string {
	forms := []string{stem + "s"}
	if len(stem) < 3 {
		return forms
	}
	last := stem[len(stem)-1:]
	for _, base := range []string{stem, stem + last, strings.TrimSuffix(stem, "y") + "i"} {
		for _, ending := range []string{"es", "ed", "er", "ers", "est", "ing", "y"} {
			forms = append(forms, base+ending)
		}
	}
	return forms
}
