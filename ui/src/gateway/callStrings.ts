import { bilingual } from "../i18n/bilingual";

const en = {
  answeredBy: (model: string, why: string) => `Answered by ${model}: ${why}.`,
  reasons: {
    asked: "it was asked for",
    simple: "Auto judged the question simple",
    hard: "Auto judged the question hard",
    tools: "Auto chose it to work with tools",
    images: "there is an image, and this model reads images",
    budget: "Auto chose a cheaper model to stay within a cap",
    draft: "Auto has the quick model draft first",
    escalated: "the quick model’s draft was weak",
    fallback: "the first choice failed, so a fallback took over",
    step_down: "a cap was reached, so a cheaper model took over",
  },
  cached: "From the answer cache: this was asked before, so no model was called.",
  answerAgain: "Answer again",
  trace: "Trace",
  part: (at: number, total: number) => `Part ${at} of ${total}`,
  combining: "Combining the parts",
  waiting: "The provider cannot be reached. Baleen will carry on by itself when it can.",
  remedies: {
    caps: "Open caps",
    prices: "Open prices",
    limits: "Open limits",
    providers: "Open providers",
  },
};

const zh: typeof en = {
  answeredBy: (model, why) => `由“${model}”回答：${why}。`,
  reasons: {
    asked: "请求指定了此模型",
    simple: "“自动”判断问题较简单",
    hard: "“自动”判断问题较难",
    tools: "“自动”选择它来调用工具",
    images: "对话中有图片，因此使用了能识别图片的模型",
    budget: "“自动”选择了更便宜的模型，以免超出限额",
    draft: "“自动”先让快速模型起草",
    escalated: "快速模型的草稿不够好",
    fallback: "首选模型失败，改用了备用模型",
    step_down: "已达到限额，改用了更便宜的模型",
  },
  cached: "来自回答缓存：这个问题之前问过，因此没有调用模型。",
  answerAgain: "重新回答",
  trace: "追踪",
  part: (at, total) => `第 ${at} 部分，共 ${total} 部分`,
  combining: "正在汇总各部分",
  waiting: "暂时无法连接服务商，恢复后 Baleen 会自动继续。",
  remedies: {
    caps: "查看限额",
    prices: "查看价格",
    limits: "查看并发限制",
    providers: "查看服务商",
  },
};

/** What is said of a call to a model, in a chat and in its trace alike. */
export const useCallStrings = bilingual(en, zh);
