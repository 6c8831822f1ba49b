"""The words in which customers ask, without accents. Commas part the entries of a line."""

# Each line is one meaning. Two questions that differ in one of these ask different things.
DECISIVE = """
price, prices, cost, costs, fee, how much, preco, precos, valor, custo, custa, custam, \
quanto, e pago, e paga, cobra, cobram
time, when, how long, how many days, how soon, what time, quando, quanto tempo, quantos dias, \
prazo, demora, demoram, que horas, horario, quanto demora
where, wheres, onde, aonde, cade
why, por que, porque
who, quem
not, cannot, cant, dont, doesnt, didnt, wont, isnt, havent, hasnt, never, without, \
nao, nunca, sem
"""

# Sizes, days and colours: a question that names one is about that one.
SPECIFICS = """
pp p m g gg xg xs xl xxl mini small medium large pequeno pequena medio media grande plus pro max
segunda terca quarta quinta sexta sabado domingo feriado
monday tuesday wednesday thursday friday saturday sunday holiday
preto preta branco branca azul verde vermelho vermelha amarelo amarela rosa cinza
black white blue green red yellow pink grey gray
dois duas tres quatro cinco seis sete oito nove dez doze two three four five six seven eight nine
ten twelve
"""

# Each line is words that stand for one another in a shop.
SYNONYMS = """
order, purchase, pedido, encomenda, compra, package
delivery, deliver, shipping, ship, entrega, entregar, envio, enviar, mandar, frete, send
return, send back, send it back, send this back, send them back, send item back, \
send an item back, devolver, devolucao, mandar de volta
refund, money back, reembolso, estorno, dinheiro de volta
change, update, edit, modify, alterar, mudar, atualizar, modificar
delete, remove, erase, excluir, apagar, remover, deletar
cancel, cancelar, cancelamento, desistir
track, tracking, rastrear, rastreio, rastreamento, acompanhar
wrap, embrulho, embrulhar, embalagem, embalar
gift, present, presente
instalments, installments, parcelar, parcelamento, dividir
open, abre, abrir, abrem, aberto, funciona
forgot, forgotten, cant remember, dont remember, esqueci, nao lembro
broken, damaged, quebrado, danificado, estragado
free, gratis, gratuito, de graca
coupon, voucher, promo code, discount code, cupom
invoice, nota fiscal, nf
warranty, guarantee, garantia
pick up, pickup, collect, retirar, retirada, buscar
dog, cachorro, cao, caes
phone, telephone, telefone, fone
email, e mail
sell, vender, venda
pay, payment, pagar, pagamento
size, tamanho
vezes, x
litre, liter, litro, l, lt, lts
kilo, quilo, kg
"""

# These often go without saying: "dá pra dividir (a compra) no cartão?"
IMPLIED = frozenset({"order", "pay", "size", "sell"})

# They make a sentence a question, or a polite one, and say nothing of its subject.
FRAMING = """
da pra, da para, tem como, tem jeito, sera, possivel, consigo, consegue, conseguem, faz, fazem,
fazer, faco, fazemos, aceita, aceitam, oferece, oferecem, trabalha com, trabalham com, existe,
possui, possuem, disponivel, vai, vao, ir, fica, ficam, sai, leva, ta, to, ate, ainda, mesmo, algum,
alguma, gente, pessoal, loja, produto, item, bom dia, boa tarde, boa noite, tudo bem, duvida, ne,
jeito, forma, maneira, devo, poderia, colocar, usar, junto, dizer, informar, no, deixa,
deixam, permitem, permitido, lugar,
possible, able, available, offer, accept, provide, get, take, takes, way, any, some, still, also,
guys, shop, store, product, hey, good morning, good afternoon, may, like, wondering, use, make,
makes, making, accepted, allow, allowed, let, im, id, ive, whats, particular, specific, only,
all, todos, todas
"""
