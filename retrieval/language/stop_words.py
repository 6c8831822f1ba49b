"""Words that say nothing of a subject, without accents. Negations are left out on purpose."""

_PORTUGUESE = """
a o as os um uma uns umas de do da dos das em na nas nos num numa ao aos por pelo pela pelos pelas
para pra pro com e ou que se mas eu me mim meu minha meus minhas voce voces vc vcs ele ela eles elas
lhe seu sua seus suas nosso nossa este esta estes estas esse essa esses essas isto isso aquele
aquela ser sao foi era sou estou estao tem tenho ter ha ja la aqui ai tambem muito qual quais
como oi ola obrigado obrigada favor gostaria queria quero saber so posso pode podem faco
preciso agora entao sobre cada
"""
_ENGLISH = """
a an the of in on at to for from by with as and or but if that this these those it its i me my we
our you your he she they them their his her is are was were be been am do does did have has had
there what which how can could would will s t m re ve ll d hi hello please thanks just
want need know tell about should
"""

STOP_WORDS = frozenset((_PORTUGUESE + _ENGLISH).split())
