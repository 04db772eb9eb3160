# Templates for `spacy-struct fill`. In CDR, the only pair in a short text is nearly always a cause,
# so the model needs short texts in which it is not. A Disease2 or Chemical2 is another of the type.
- relations: []
  texts:
    - "{Chemical} [treats|cures|relieves|alleviates|controls|prevents|improves|eases|reduces|suppresses] {Disease}[| in adults| in children| quickly]."
    - "{Chemical} [cured|relieved|alleviated|controlled|prevented|improved|reversed|attenuated|abolished|ameliorated|reduced] [|the |her |his ]{Disease}[| in most patients| in rats| within a week]."
    - "{Chemical} is [|widely |often |commonly ][used|given|prescribed|approved|indicated|recommended] [to treat|for|against|to prevent|for the treatment of|to relieve|in the management of] {Disease}."
    - "{Chemical} is [an effective|a safe and effective|the standard|a first-line|a promising|a common] [treatment|therapy|drug|remedy|medication] for {Disease}."
    - "[|The |Her |His ]{Disease} [was|is|can be|had been] [|successfully |effectively |usually ][treated|managed|controlled|cured|prevented|relieved] [with|by] {Chemical}."
    - "[|The |Her |His ]{Disease} [improved|resolved|subsided|disappeared|remitted] [after|with|on|following] [|treatment with ]{Chemical}[| therapy| administration]."
    - "[|The ]{Disease} responded [|well |promptly ]to {Chemical}."
    - "[Patients|Children|Twenty adults|Women|A man|Rats] with {Disease} [received|took|were given|were treated with|were randomised to|benefited from] {Chemical}[| or placebo| for six weeks]."
    - "[She|He|The patient|They] [took|received|was given|was prescribed|was started on] {Chemical} [for|for her|for his|to treat|to control|because of] {Disease}."
    - "[We treated|Doctors treat|Treating|Treatment of|Successful treatment of|Prevention of] {Disease} with {Chemical}."
    - "[Efficacy of|Benefit of|A trial of|Use of] {Chemical} [in|for|in patients with|in the treatment of|in preventing] {Disease}."
    - "{Chemical} [protects against|protected against|is effective against|was effective in|lowers the risk of|helps with|reduced the incidence of] {Disease}."
    - "{Chemical} [did not|does not|failed to] [cause|induce|produce|increase the risk of] {Disease}."
    - "{Chemical} [was not associated with|had no effect on|is unrelated to] {Disease}."
    - "[No|There was no] {Disease} [|was seen |occurred ][after|with|during treatment with] {Chemical}."
- relations: [[Chemical, CID, Disease]]
  texts:
    - "{Chemical} [causes|induces|produces|triggers|provokes|can cause|may lead to|increases the risk of] [|severe ]{Disease}[| in adults| in children| quickly]."
    - "{Chemical} [caused|induced|produced|triggered|provoked|led to|resulted in] [|the |her |his |severe ]{Disease}[| in most patients| in rats| within a week]."
    - "[|The |Her |His ]{Disease} [was|is|can be] [caused by|induced by|due to|attributed to|a side effect of|an adverse effect of|a complication of] {Chemical}."
    - "[|Severe ]{Disease} [developed|occurred|appeared|was observed] [after|during|following] [|treatment with ]{Chemical}[| therapy| administration]."
    - "[Patients|Children|Twenty adults|Women|A man|Rats] [treated with|given|taking|exposed to] {Chemical} [developed|experienced|suffered] {Disease}."
    - "[She|He|The patient|They] [developed|presented with|suffered] {Disease} [after|after taking|while on|after an overdose of] {Chemical}."
    - "[|A case of |We report ]{Chemical}-[induced|associated|related] {Disease}."
    - "[|The ]{Disease} [resolved|improved|disappeared] [when|after] {Chemical} was [stopped|withdrawn|discontinued]."
- relations: [[Chemical, CID, Disease]]
  texts:
    - "[A patient|A woman|A child] with {Disease2} [received|was given|was treated with] {Chemical}[ and|. She then|. He later] developed {Disease}."
    - "{Chemical} [treats|relieves|is used for|cured|controlled] {Disease2}[, but|, but it|. However, it] [causes|caused|can induce] {Disease}."
    - "{Chemical} [causes|caused|induced] {Disease}[, but|, though it|. It also] [treats|relieved|controlled|prevented] {Disease2}."
    - "{Disease} [after|following|caused by] {Chemical} [for|therapy for|given to treat] {Disease2}."
    - "{Chemical2} [treats|relieved|prevented|reversed|protects against] [{Chemical}-induced {Disease}|the {Disease} caused by {Chemical}]."
    - "{Chemical} [caused|induced] {Disease}[, which|. This|. It] [was treated with|resolved with|responded to|was relieved by] {Chemical2}."
    - "{Chemical} [causes|caused|induced] {Disease}[.|, while|, and] {Chemical2} [treats|relieved|is used for|cured] {Disease2}."
    - "{Chemical2} [treats|relieved|is used for|cured] {Disease2}[.|, while|, and] {Chemical} [causes|caused|induced] {Disease}."
