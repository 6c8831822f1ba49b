"""Which prices, dates and codes count as invented, and which replies promise a person."""

from agents.llm.facts.check import invented_in
from agents.llm.promises import promises_a_person

KNOWN = [
    "A fritadeira PN-0420 custa R$ 1.299,90, em até 10x de R$ 129,99. Troca em 30 dias.",
    "A promoção vai de 05/03/2027 até 20/03/2027, com o cupom BEMVINDO10. A taxa é de trinta e "
    "cinco reais. Fechamos de 24 a 26 de dezembro. O boleto vence todo dia 15.",
    "sku: X200\npreco: 49.9\naltura: 1,50 m\npotência: 1200 a 1500 W\nfrete: 25",
    "Call us on +55 11 3456-7890. The plan is US$ 2,000 a year from July 4th, 2027.",
    "meu pedido é o 884213, cep 01310100",
]
GOOD = """\
Custa R$ 1.299,90.
Sai por 1299.90, ou R$1.299,9, ou **R$ 1299,90** [1].
It is BRL 1,299.90 [1, 2], or 10 x R$\u00a0129,99.
São R$ 1 299,90 à vista.
A taxa é de R$ 35,00 e o frete é 25.
O X200 custa 49,90 reais, ou quarenta e nove reais e noventa centavos.
The x-200 is $49.90, and the plan two thousand dollars, or US$ 2k.
Começa em 5 de março e vai até o dia 20.
Vale de 5 a 20 de março de 2027, ou de 05 a 20/03.
It starts on March 5, and ends on the 20th of March, 2027 (2027-03-20).
The sale is from Mar. 5-20, that is in March 2027, from 3/5/27.
Começa em 4 de julho. Fechamos em 24/12 e no dia 26.
It is due on the 15th.
O pn0420, ou PN 0420, ou pn-0420, com o cupom bemvindo10.
O pedido #884213 vai para o CEP 01310-100.
Ligue para (11) 3456-7890 ou +55 11 34567890.
Tem 1,50 de altura e 1200-1500 W, ou 1200-1500.
1. Abra a caixa.\\n2. Ligue em 220V.\\n3.10. Espere 15 minutos.\\n10) Pronto[12].
Atendemos 24/7, das 9h30-18h ou das 08:00 às 18:30, em 3 a 5 dias úteis.
Use 1/2 xícara, em 1/2 hora, para o tamanho 38/40, com 10% ou 12,50% de juros.
Mede 30x40cm, pesa 2,75 kg, tem 10000 mAh e 12.000 BTUs, em papel A4, toca MP3.
Step 2 may take a while, 5 out of 6 times, for 1 set on the 2nd floor.
Our 30-day, 3-in-1, 8-litre offer is not for under-18s; we open at 9am or 10.30am.
É um real problema, e o código PIX chega por SMS. Somos 1.000.000 de clientes desde 2019.
O frete é 100% grátis e custa 2 vezes menos. O pedido 2 saiu.
"""
INVENTED = """\
Custa R$ 1.199,90. | R$ 1.199,90
Custa R$ 299,90. | R$ 299,90
A troca custa R$ 30. | R$ 30
Sai por US$ 1.299,90. | US$ 1.299,90
O total fica em 2599,80. | 2599,80
O frete é de 19. | 19
São cento e vinte reais. | cento e vinte reais
That is fifty dollars. | fifty dollars
Apenas 15€ por mês. | 15€
Custa R$ 2 mil. | R$ 2 mil
Custa R$ 420,00. | R$ 420,00
Chega em 06/03/2027. | 06/03/2027
Começa em 3 de maio. | 3 de maio
A promoção começa em 03/05. | 03/05
Vai até 5 de março de 2028. | 5 de marco de 2028
Vale de 6 a 20 de março. | 6 a 20 de marco
It arrives on May 7th. | May 7th
It arrives by 7/5. | 7/5
It arrives on the 22nd. | 22nd
Chega dia 22. | dia 22
Volta em abril de 2027. | abril de 2027
O modelo é o PN-0044. | PN-0044
O modelo é o PN-042. | PN-042
O modelo é o PN 0421. | 0421
É o X20. | X20
Use BEMVINDO15. | BEMVINDO15
Use o cupom FRETEGRATIS. | FRETEGRATIS
Use code 20OFF. | 20OFF
O rastreio é BR123456789BR. | BR123456789BR
Your parcel is 1Z999AA10123456784. | 1Z999AA10123456784
Seu protocolo é 4471. | 4471
O pedido 884214 saiu. | 884214
Ligue para 0800 123 4567. | 0800 123 4567
Ligue para (11) 3456-7891. | (11) 3456-7891
"""
PROMISES = """\
Vou transferir você.
Entendi! Vou te transferir para um atendente, tudo bem?
Não tenho essa informação, então vou encaminhar sua dúvida para a nossa equipe.
Um atendente vai falar com você em instantes.
Uma pessoa da nossa equipe entrará em contato assim que possível.
Aguarde um momento enquanto transfiro o seu atendimento.
Estou te passando para o setor financeiro.
Já encaminhei seu caso ao time responsável.
Irei transferi-lo agora.
Transferindo você para um especialista...
Vou chamar alguém para te ajudar.
Vou verificar com a equipe se há estoque.
Nesse caso, vou acionar o suporte. Se precisar de mais algo, avise.
Não se preocupe, um colega já te responde.
Você será transferido em instantes.
Você será atendido por um de nossos especialistas.
Vou colocar você em contato com um consultor.
Vou pedir para um atendente olhar isso, e se quiser pode mandar fotos.
Não posso fazer o estorno, mas vou passar você para um humano.
Nossa equipe vai te responder quando voltar, amanhã.
Aguarde que um atendente irá atendê-lo.
Vou transferir sua solicitação de reembolso para o financeiro.
Um momento, vou transferir.
I'll connect you with a member of our team.
Let me transfer you.
I’m transferring you now, please hold.
Sorry if that was confusing. I am going to hand this over to a colleague.
I've escalated this to our billing team.
Someone from our team will be in touch shortly.
A human agent will be with you as soon as one is available.
I can't change orders, so I'll get a person to help.
You'll be connected to an agent in a moment.
I'll put you through.
Let me check with the team to see if it shipped.
I have notified our support team.
You will hear back from our team today.
I'll pass your refund request on to the returns team.
One moment while I connect you to a specialist.
I can't confirm that and I'll transfer you to our team.
I can see the order is late so I'm passing you to a colleague.
Não posso alterar o pedido então vou chamar um atendente.
Um especialista dará continuidade ao seu atendimento.
Alguém do time vai analisar o seu caso.
Transfiro você agora mesmo.
Logo mais um atendente assume a conversa.
Quer cancelar o pedido? Vou transferir você.
Entraremos em contato em breve.
Hang tight, connecting you to an agent now.
I'll transfer you to someone who can help if the order is lost.
"""
NO_PROMISES = """\
Se quiser, posso transferir você para um atendente.
Quer que eu te transfira para uma pessoa?
Quer falar com alguém? Eu te transfiro.
Se preferir, vou te transferir para a equipe.
Vou chamar um atendente caso o problema continue.
Caso não resolva, um atendente vai falar com você.
É só pedir que eu te transfiro.
Envie o formulário e nossa equipe entrará em contato.
Após a compra, nossa equipe entrará em contato para agendar.
Nossa equipe vai entrar em contato assim que o produto chegar.
Não vou transferir você, pois já tenho a resposta.
Não consigo transferir você agora.
Nenhum atendente vai te ligar para pedir a senha.
Nossa equipe nunca vai te ligar.
Aceitamos transferência bancária e Pix.
Vamos transferir o valor para a sua conta.
Vou te transferir R$ 50.
O saldo será transferido para você.
Vou te passar o link do suporte.
Vou te passar o passo a passo para a equipe de montagem.
Vou te encaminhar para a página de trocas.
Você será redirecionado para a página de pagamento.
Você pode falar com um atendente pelo telefone.
Nossa equipe atende de segunda a sexta e responde em um dia.
O primeiro passo com a equipe é o cadastro.
Abra um chamado para o suporte no site.
If you like, I'll connect you with an agent.
Would you like me to transfer you to a person?
I can connect you with our team.
I'll transfer you if that doesn't work.
Just let me know and I'll get someone.
Once your return arrives, our team will contact you.
I won't transfer you.
No one from our team will call you for a password.
We'll transfer the refund to your account.
I'll transfer you the balance.
You can pay by bank transfer.
Let me know if you want to talk to a person.
We have a support team in Lisbon.
Connecting the cable to the support bracket takes a minute.
I'll send you the link to our support page.
Our team will never contact you by text.
Contato da equipe: (11) 3456-7890.
O suporte vai ajudar a fixar a TV na parede.
Let me find the support article.
The delivery person will call you on arrival.
Vou verificar com a equipe se você quiser.
Vou encaminhar o boleto por e-mail.
We will contact you when your order ships.
"""


def test_the_same_value_in_another_spelling_is_no_invention():
    found = {
        line: invented_in(line.replace("\\n", "\n"), KNOWN, "pt-br") for line in GOOD.splitlines()
    }
    assert {line: values for line, values in found.items() if values} == {}


def test_an_invented_price_date_or_code_is_named():
    expected = {line.split(" | ")[0]: line.split(" | ")[1:] for line in INVENTED.splitlines()}
    assert {reply: invented_in(reply, KNOWN, "pt-br") for reply in expected} == expected


def test_a_promise_of_a_person_is_told_from_offers_denials_and_other_transfers():
    missed = [line for line in PROMISES.splitlines() if not promises_a_person(line)]
    assert (missed, list(filter(promises_a_person, NO_PROMISES.splitlines()))) == ([], [])
